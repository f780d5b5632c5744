#ifndef GLITCHWATCH_RESULTS_APPROVALS_STORE_FITNESS_H_
#define GLITCHWATCH_RESULTS_APPROVALS_STORE_FITNESS_H_

#include <filesystem>

#include "results/approvals/store/run_files.h"
#include "results/report/summary.h"

namespace glitchwatch {

// Whether a scanned run may become a baseline.

// The recording of a run, if it still holds what was scanned.
struct ReviewedRun {
  std::filesystem::path recording;
  RunContent content;
};

absl::StatusOr<ReviewedRun> FindReviewed(const InputSummary& input, const Progress& progress);

// Why the run must be named to be approved: it shows what is a fault in any game, or was not judged
// in full. Empty if it need not be.
std::string ObjectionTo(const InputSummary& input, const ReviewedRun& run);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_APPROVALS_STORE_FITNESS_H_
