#ifndef GLITCHWATCH_CAPTURE_EXPLORE_ROUTE_FILES_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_ROUTE_FILES_H_

#include <span>

#include "capture/explore/explore.h"

namespace glitchwatch {

// Of the run with this number, from 1.
std::string RouteName(size_t number);

// A suite that plays the routes again as `test` ran them, from whatever folder it is given in.
absl::Status WriteSuite(const std::filesystem::path& file, const PlayTest& test,
                        std::span<const Route> routes);

// Removes from the output folder the replays of routes that are not kept, and what an earlier and
// longer exploration left, which would pass for this one's. Other files stay.
void RemoveOtherRoutes(const std::filesystem::path& output, std::span<const Route> kept,
                       size_t runs);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_ROUTE_FILES_H_
