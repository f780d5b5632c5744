#ifndef GLITCHWATCH_RESULTS_APPROVALS_STORE_RUN_FILES_H_
#define GLITCHWATCH_RESULTS_APPROVALS_STORE_RUN_FILES_H_

#include <filesystem>

#include "base/progress.h"
#include "detect/log/game_log.h"
#include "results/approvals/store/approval.h"

namespace glitchwatch {

// What a file or a series of images holds.
struct RunContent {
  uint64_t bytes = 0;
  std::string checksum;
};

absl::StatusOr<RunContent> ReadRunContent(const std::filesystem::path& recording,
                                          const Progress& progress = {});

// Copies a recording and its log beside an approval, under a name that their content decides, so
// that no file in use is ever written over. The copy must have `content`, or nothing is kept. Gives
// the run's `file` and `bytes`.
absl::StatusOr<Approval::Run> CopyBeside(const Approval& approval,
                                         const std::filesystem::path& recording,
                                         const RunContent& content, const GameLog& log,
                                         const Progress& progress);

absl::Status ChangedSinceScan(const std::filesystem::path& recording);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_APPROVALS_STORE_RUN_FILES_H_
