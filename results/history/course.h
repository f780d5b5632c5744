#ifndef GLITCHWATCH_RESULTS_HISTORY_COURSE_H_
#define GLITCHWATCH_RESULTS_HISTORY_COURSE_H_

#include "results/history/history.h"

namespace glitchwatch {

// Why the run could not have shown the bug again. Empty if it could: it is of the same branch and
// kind of machine, and the inspector that saw the bug judged its moment and its region.
std::string WhyNotShown(const TestRun& run, const Sighting& sighting);

// From the bug's sightings, and the history's builds and tests.
Course FollowBug(const Bug& bug, const History& history);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_COURSE_H_
