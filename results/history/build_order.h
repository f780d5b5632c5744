#ifndef GLITCHWATCH_RESULTS_HISTORY_BUILD_ORDER_H_
#define GLITCHWATCH_RESULTS_HISTORY_BUILD_ORDER_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "results/history/store/database.h"

namespace glitchwatch {

struct PlacedBuild {
  int64_t id = 0;      // Ids are in the order of the builds.
  std::string before;  // The build that it was put before. Empty if it is the last, or was there.
};

// Finds a build, or adds it. A new one goes just after the build `after`, if that is not empty. Or
// else it goes last, unless its number says that it is older than the last ones of its branch.
absl::StatusOr<PlacedBuild> PlaceBuild(Database& store, std::string_view name,
                                       std::string_view branch, std::string_view after);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_BUILD_ORDER_H_
