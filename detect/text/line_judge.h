#ifndef GLITCHWATCH_DETECT_TEXT_LINE_JUDGE_H_
#define GLITCHWATCH_DETECT_TEXT_LINE_JUDGE_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "detect/text/line_finder.h"
#include "detect/text/screen_text.h"

namespace glitchwatch {

// In shares of the picture.
Region RegionOf(const TextLine& line, const cv::Mat& gray);

// Reads a line of the picture, and says what is wrong with it. The result has no number or times.
absl::StatusOr<ScreenText> JudgeLine(const TextLine& line, const cv::Mat& gray,
                                     std::span<const std::string> languages);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_TEXT_LINE_JUDGE_H_
