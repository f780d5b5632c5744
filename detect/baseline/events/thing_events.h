#ifndef GLITCHWATCH_DETECT_BASELINE_EVENTS_THING_EVENTS_H_
#define GLITCHWATCH_DETECT_BASELINE_EVENTS_THING_EVENTS_H_

#include <vector>

#include "detect/baseline/events/play_tracker.h"
#include "detect/baseline/events/thing.h"

namespace glitchwatch {

// Emits an event for each time that a changed thing is in view. All of one thing's have the same
// words and the same description, which makes them one bug. What was seen in other play, or on a
// loading screen of another length, is left out.
void ReportThings(std::vector<Thing> things, std::vector<Thing> tears, const PlayTracker& play,
                  const FindingCallback& emit);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_EVENTS_THING_EVENTS_H_
