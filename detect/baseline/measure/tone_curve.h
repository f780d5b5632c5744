#ifndef GLITCHWATCH_DETECT_BASELINE_MEASURE_TONE_CURVE_H_
#define GLITCHWATCH_DETECT_BASELINE_MEASURE_TONE_CURVE_H_

#include <optional>

#include "opencv2/core/mat.hpp"

namespace glitchwatch {

// A slight change of gamma and of the black level, as another display or encoder makes.
struct ToneCurve {
  float bend = 0;  // About the logarithm of the gamma.
  float lift = 0;  // In levels.

  // The curve that takes most of `from` to `to`, which are RGB of one size. Nothing if no slight
  // one does.
  static std::optional<ToneCurve> Fit(const cv::Mat& from, const cv::Mat& to);

  // What it adds to a level.
  float ChangeAt(int level) const;
  cv::Mat Apply(const cv::Mat& pixels) const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_MEASURE_TONE_CURVE_H_
