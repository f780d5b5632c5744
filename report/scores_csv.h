#ifndef GLITCHWATCH_REPORT_SCORES_CSV_H_
#define GLITCHWATCH_REPORT_SCORES_CSV_H_

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/atomic_file.h"
#include "frame/result.h"

namespace glitchwatch {

// Writes scores.csv. paper_regularity needs a whole recording's least and greatest error, so its
// rows wait in a scratch file, not in memory, until it ends.
class ScoresCsv {
 public:
  static absl::StatusOr<ScoresCsv> Create(const std::filesystem::path& path);

  void Add(const Score& score);
  // Writes the rows added since the last call.
  absl::Status EndInput(std::string_view input);
  absl::Status Commit() { return file_.Commit(); }

 private:
  ScoresCsv(std::filesystem::path path, AtomicFile file, OwnedFile scratch);

  std::filesystem::path path_;
  AtomicFile file_;
  OwnedFile scratch_;
  int64_t rows_ = 0;
  double least_error_ = 0;
  double greatest_error_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_SCORES_CSV_H_
