#ifndef GLITCHWATCH_RESULTS_APPROVALS_STORE_APPROVE_H_
#define GLITCHWATCH_RESULTS_APPROVALS_STORE_APPROVE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "frame/result.h"

namespace glitchwatch {

inline constexpr size_t kMostApprovedRuns = 8;

struct ApproveOptions {
  std::filesystem::path results;
  std::vector<std::string> tests;  // With none, each that is new or changed.
  // Or else the numbers of bugs: each test that shows one, and no other change.
  std::vector<int> bugs;
  std::filesystem::path folder;
  // The machines that the approval is for. With none, it replaces the approval that applied.
  Context tags;
  bool add = false;  // Keep the runs that are approved already.
  std::string by;
  std::string build;  // By default, the run's tag of that name.
};

struct Approved {
  int64_t unchanged = 0;
  std::vector<std::string> done;         // A line for each test.
  std::vector<std::string> passed_over;  // Each with its reason.
  absl::Status status;                   // Why it stopped after those that are done.
};

// Copies runs from results to a folder of baselines. Nothing is written unless every test that is
// named can be approved, and each test's approval changes whole or not at all. Nothing is deleted.
absl::StatusOr<Approved> Approve(ApproveOptions options, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_APPROVALS_STORE_APPROVE_H_
