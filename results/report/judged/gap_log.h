#ifndef GLITCHWATCH_RESULTS_REPORT_JUDGED_GAP_LOG_H_
#define GLITCHWATCH_RESULTS_REPORT_JUDGED_GAP_LOG_H_

#include <optional>
#include <vector>

#include "results/report/judged/gap.h"

namespace glitchwatch {

struct Config;

inline constexpr std::string_view kGrayOnlyNote =
    "has gray or very small frames, so the model's signals that need colour could not judge it";

// Turns the scores of one input into the stretches of it that were not judged.
class GapLog {
 public:
  // `skipped` says that the configuration leaves this frame out.
  void Add(const Score& score, bool skipped);

  // Those since the last call. A stream may be kept in several parts.
  std::vector<Gap> Take();

  // Of all the frames: a gap if the input never got past its loading screen or menu.
  std::optional<Gap> LackOfPlay() const;

  const std::vector<Gap>& gaps() const { return gaps_; }

 private:
  std::vector<Gap> gaps_;
  std::optional<Gap::Cause> last_cause_;  // Nothing if the last frame was judged.
  int64_t played_ = 0;                    // Frames.
  int64_t not_played_ = 0;
  bool on_screen_ = false;
};

// What a configuration takes from every input: its masks, and the inspectors that it turns off.
std::vector<Gap> GapsOf(const Config& config);

// These inspectors could have found nothing.
Gap NotRun(std::vector<std::string> inspectors);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_JUDGED_GAP_LOG_H_
