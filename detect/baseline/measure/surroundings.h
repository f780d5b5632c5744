#ifndef GLITCHWATCH_DETECT_BASELINE_MEASURE_SURROUNDINGS_H_
#define GLITCHWATCH_DETECT_BASELINE_MEASURE_SURROUNDINGS_H_

#include "detect/baseline/measure/sketch.h"
#include "detect/baseline/measure/spots.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {

// The least and the greatest level around each pixel of a gray or RGB picture.
struct Surroundings {
  explicit Surroundings(const cv::Mat& pixels) : high(Grown(pixels, 1)) {
    cv::erode(pixels, low, cv::Mat());
  }

  cv::Mat Contrast() const { return GreatestChannel(high - low); }
  // How far each of these pixels is from any that an edge which moved by one would give.
  cv::Mat Outside(const cv::Mat& pixels) const {
    return GreatestChannel(cv::max(cv::Mat(pixels - high), cv::Mat(low - pixels)));
  }

  cv::Mat low;
  cv::Mat high;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_MEASURE_SURROUNDINGS_H_
