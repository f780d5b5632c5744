#ifndef GLITCHWATCH_DETECT_TEXT_SHAPE_FAULTS_H_
#define GLITCHWATCH_DETECT_TEXT_SHAPE_FAULTS_H_

// The faults of a line that show in its shapes, in any language.

#include <optional>
#include <span>
#include <vector>

#include "detect/text/line_finder.h"
#include "detect/text/text_reader.h"

namespace glitchwatch {

// Those of its glyphs that are the upright box that a font draws for a letter that it lacks.
std::vector<cv::Rect> FindMissingGlyphs(const TextLine& line);

// Whether it has a hole, as from a font that draws nothing for a letter that it lacks: a blank that
// is much wider than its spaces, between the remains of words in lower case.
bool HasHole(const TextLine& line, std::span<const ReadWord> read, const cv::Mat& gray);

// Where two texts lie over each other: a stretch of letters that run together, with more
// closed loops than letters have.
std::optional<cv::Rect> FindTangle(const TextLine& line);

// Whether it runs into or over a side of the picture, or of the plain panel that it stands on.
bool IsCutOff(const TextLine& line, const cv::Mat& gray);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_TEXT_SHAPE_FAULTS_H_
