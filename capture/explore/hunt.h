#ifndef GLITCHWATCH_CAPTURE_EXPLORE_HUNT_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_HUNT_H_

#include "capture/explore/expedition.h"
#include "capture/explore/explore.h"
#include "capture/explore/piloted_run.h"

namespace glitchwatch {

// Goes back to the worst bugs of the summary, whose first inputs are the expedition's trails, and
// writes into `folder` the shortest replay that it finds to show each again. One that does not show
// again gets a note instead.
absl::StatusOr<std::vector<ShortestReplay>> Hunt(
    const ExploreOptions& options, const PilotedRun& run, const Expedition& expedition,
    const Summary& summary, const std::filesystem::path& folder, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_HUNT_H_
