#ifndef GLITCHWATCH_RESULTS_APPROVALS_STORE_UPKEEP_H_
#define GLITCHWATCH_RESULTS_APPROVALS_STORE_UPKEEP_H_

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace glitchwatch {

// Takes back the last `approve` that wrote to a folder of baselines or, with `tests`, the last one
// of each of them. Again, it takes back the one before. Returns a line for each test.
absl::StatusOr<std::vector<std::string>> UndoApproval(const std::filesystem::path& folder,
                                                      std::span<const std::string> tests);

// Deletes the recordings that have not been approved for this many days, and returns how many.
// Their approvals can then no longer be brought back.
absl::StatusOr<int64_t> PruneBaselines(const std::filesystem::path& folder, double days);

// Deletes a test's approvals and their runs, with those of its shots. It cannot be undone.
absl::Status ForgetTest(const std::filesystem::path& folder, const std::string& test);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_APPROVALS_STORE_UPKEEP_H_
