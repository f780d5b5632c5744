#ifndef GLITCHWATCH_RESULTS_REPORT_JUDGED_MACHINE_KIND_H_
#define GLITCHWATCH_RESULTS_REPORT_JUDGED_MACHINE_KIND_H_

#include "frame/result.h"

namespace glitchwatch {

// The tags under which a test may look different, in lower case. That is any tag but `machine`,
// which names one machine, and those that name a build or a job.
Context KindOfMachine(const Context& tags);

// Whether `tags` has each of `wanted`, in any letter case.
bool HasTags(const Context& tags, const Context& wanted);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_JUDGED_MACHINE_KIND_H_
