#ifndef GLITCHWATCH_RESULTS_REPORT_FORMATS_JUNIT_H_
#define GLITCHWATCH_RESULTS_REPORT_FORMATS_JUNIT_H_

#include <string>

#include "results/report/summary.h"

namespace glitchwatch {

// One test case for each recording: a failure if an event of it fails, an error if it was not all
// read. And one for each known bug, which is skipped if it was seen.
std::string JunitXml(const Summary& summary);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_FORMATS_JUNIT_H_
