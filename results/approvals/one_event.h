#ifndef GLITCHWATCH_RESULTS_APPROVALS_ONE_EVENT_H_
#define GLITCHWATCH_RESULTS_APPROVALS_ONE_EVENT_H_

#include "detect/baseline/events/finding.h"
#include "results/report/summary.h"

namespace glitchwatch {

// Lets the comparison have the last word on the picture. Another inspector's event that overlaps
// one of the baseline's becomes part of it, and one on frames that are as approved is dropped.
// Those about sound, timing and the game's process stay.
void JoinWithBaseline(const Coverage& coverage, InputSummary& input);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_APPROVALS_ONE_EVENT_H_
