#ifndef GLITCHWATCH_DETECT_TEXT_LINE_FINDER_H_
#define GLITCHWATCH_DETECT_TEXT_LINE_FINDER_H_

#include <vector>

#include "opencv2/core/mat.hpp"

namespace glitchwatch {

// A row of marks of one tone and about one height, which may be text.
struct TextLine {
  cv::Rect box;
  std::vector<cv::Rect> glyphs;  // From left to right. Letters that touch are one.
  int glyph_height = 0;          // The median.
  bool bright = true;            // Than what lies behind it.
  cv::Rect padded;               // With room for accents and punctuation, within the picture.
  cv::Mat ink;                   // Over `padded`: 0 for none, and 255 for a whole stroke.
  // The same, without what shows between the letters' shadows. That stands out as a stroke does.
  cv::Mat letters;
  int contrast = 0;    // The gray levels that 255 stands for.
  double in_line = 0;  // The share of its glyphs that stand on one line, or hang from one.
  double clutter = 0;  // The share of pixels just above and below it that could pass for faint ink.
};

// The lines that are the same in two gray pictures of one size. What moves behind them drops out.
std::vector<TextLine> FindSettledLines(const cv::Mat& now, const cv::Mat& before);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_TEXT_LINE_FINDER_H_
