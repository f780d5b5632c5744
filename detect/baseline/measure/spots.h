#ifndef GLITCHWATCH_DETECT_BASELINE_MEASURE_SPOTS_H_
#define GLITCHWATCH_DETECT_BASELINE_MEASURE_SPOTS_H_

#include <span>
#include <vector>

#include "frame/result.h"
#include "opencv2/core/mat.hpp"

namespace glitchwatch {

// One connected place where two pictures differ.
struct Spot {
  cv::Rect box;
  cv::Mat excess;     // Of its box. 0 where the place is not its own.
  double weight = 0;  // The sum of that.
  int area = 0;
};

// `excess` is 8-bit, and above 0 where the pictures differ. Places within `gap` of each other are
// one spot, which counts if its excess sums to `least`. The greatest is first.
std::vector<Spot> FindSpots(const cv::Mat& excess, int gap, double least);

// Of two maps of excess, either of which may be empty.
cv::Mat Greater(const cv::Mat& a, const cv::Mat& b);

Region RegionOf(const cv::Rect& box, cv::Size within);
cv::Rect Grown(const cv::Rect& box, int by, cv::Size within);
// Each pixel becomes the greatest within `by` of it.
cv::Mat Grown(const cv::Mat& pixels, int by);

// A map of that size with only these spots in it.
cv::Mat Painted(std::span<const Spot> spots, cv::Size size);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_MEASURE_SPOTS_H_
