#ifndef GLITCHWATCH_RESULTS_REPORT_FORMATS_SCORES_CSV_H_
#define GLITCHWATCH_RESULTS_REPORT_FORMATS_SCORES_CSV_H_

#include <cmath>
#include <string_view>
#include <utility>

#include "base/files/scratch_file.h"
#include "frame/result.h"

namespace glitchwatch {

inline constexpr std::string_view kScoresHeader =
    "input,frame,time,regularity,paper_regularity,warming_up,ignored\n";

// One input's rows of scores.csv. paper_regularity needs its least and greatest error, so they wait
// on disk until it ends.
class ScoreRows {
 public:
  explicit ScoreRows(ScratchFile scratch) : scratch_(std::move(scratch)) {}

  void Add(const Score& score);
  // Writes the rows added since the last call.
  absl::Status Drain(std::string_view input, const std::function<void(std::string_view)>& write);

 private:
  ScratchFile scratch_;
  double least_error_ = HUGE_VAL;
  double greatest_error_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_FORMATS_SCORES_CSV_H_
