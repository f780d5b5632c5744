#ifndef GLITCHWATCH_RESULTS_REPORT_MERGE_H_
#define GLITCHWATCH_RESULTS_REPORT_MERGE_H_

#include <filesystem>
#include <vector>

#include "results/report/triage/triage.h"

namespace glitchwatch {

struct MergeOptions {
  std::vector<std::filesystem::path> folders;  // Of scans, or with scans under them.
  std::filesystem::path output;
  Context tags;                       // For every input and event that lacks them.
  std::vector<std::string> machines;  // Each must be the `machine` tag of some frames.
};

// Many scans as one, before Triage. A scan that cannot be read, and a machine that sent nothing,
// are inputs with an error.
absl::StatusOr<Summary> Gather(const MergeOptions& options);

// Writes one verdict for them.
absl::StatusOr<Summary> Merge(const MergeOptions& options, const Policy& policy);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_MERGE_H_
