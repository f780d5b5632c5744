#ifndef GLITCHWATCH_RESULTS_REPORT_TEST_NAME_H_
#define GLITCHWATCH_RESULTS_REPORT_TEST_NAME_H_

#include <string>
#include <string_view>

namespace glitchwatch {

// A file's name as a test's. Letters that systems compose differently get one spelling, and bytes
// that are not UTF-8 are written out as \xNN, so that they survive in JSON and stay distinct.
std::string AsTestName(std::string_view name);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_TEST_NAME_H_
