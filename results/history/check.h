#ifndef GLITCHWATCH_RESULTS_HISTORY_CHECK_H_
#define GLITCHWATCH_RESULTS_HISTORY_CHECK_H_

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "results/history/history.h"
#include "results/history/store/database.h"

namespace glitchwatch {

struct BugCheck {
  Presence presence = Presence::kUnknown;
  std::string reason;
};

// Whether these scans show one bug, whatever else they show. It is absent only if one of its tests
// was judged. The store is not changed.
absl::StatusOr<BugCheck> CheckForBug(Database& store, int64_t number,
                                     std::span<const std::filesystem::path> folders);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_CHECK_H_
