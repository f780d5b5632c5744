#ifndef GLITCHWATCH_REPORT_JUNIT_H_
#define GLITCHWATCH_REPORT_JUNIT_H_

#include <string>

#include "report/summary.h"

namespace glitchwatch {

// One test case for each recording: a failure if it has events, an error if it was not all read.
std::string JunitXml(const Summary& summary);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_JUNIT_H_
