#ifndef GLITCHWATCH_RESULTS_HISTORY_EDITS_H_
#define GLITCHWATCH_RESULTS_HISTORY_EDITS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "results/history/store/database.h"

namespace glitchwatch {

// What testers do to a store that is open for writing. Bugs are given by their numbers in the
// report.

// The oldest entry takes in the others. Returns its number, for which theirs then stand.
absl::StatusOr<int64_t> JoinBugs(Database& store, std::span<const int64_t> numbers);

// Moves these sightings to a new entry, with those of the same moments in other builds and all
// those of `tests`. Returns its number.
absl::StatusOr<int64_t> SplitBug(Database& store, int64_t number,
                                 std::span<const int64_t> sightings,
                                 std::span<const std::string> tests);

// In bytes, of a ticket too.
inline constexpr size_t kLongestTitle = 200;

// What is missing stays as it is.
struct BugEdit {
  std::optional<std::string> title;
  std::optional<std::string> ticket;
  std::optional<bool> false_alarm;
  bool fixed = false;  // As of the last build, although a test that showed it has not run since.
};

absl::Status EditBug(Database& store, int64_t number, const BugEdit& edit);

// Drops the pictures and clips from before the last `builds` builds, but for each bug's best.
// Returns of how many sightings.
absl::StatusOr<int64_t> PruneEvidence(Database& store, int builds);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_EDITS_H_
