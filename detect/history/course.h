#ifndef GLITCHWATCH_DETECT_HISTORY_COURSE_H_
#define GLITCHWATCH_DETECT_HISTORY_COURSE_H_

#include "detect/history/history.h"

namespace glitchwatch {

// Whether the run could have shown the bug again: it was judged by the inspector that saw it, and
// went on for long enough.
bool CouldShow(const TestRun& run, const Sighting& sighting);

// From the bug's sightings, and the history's builds and tests.
Course FollowBug(const Bug& bug, const History& history);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_HISTORY_COURSE_H_
