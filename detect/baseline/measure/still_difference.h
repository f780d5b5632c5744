#ifndef GLITCHWATCH_DETECT_BASELINE_MEASURE_STILL_DIFFERENCE_H_
#define GLITCHWATCH_DETECT_BASELINE_MEASURE_STILL_DIFFERENCE_H_

#include <span>
#include <vector>

#include "detect/baseline/measure/spots.h"
#include "frame/masks.h"

namespace glitchwatch {

// Where a screenshot differs from the nearest of the approved ones, which are RGB of its size. It
// is compared pixel by pixel, and as strictly as the rest of the picture allows. Where the approved
// ones differ from each other, it may have any colour between theirs.
struct StillDifference {
  std::vector<Spot> spots;  // None if it is the same.
  cv::Mat approved;         // The nearest.
};

StillDifference CompareStills(const cv::Mat& tonight, std::span<const cv::Mat> approved,
                              const Masks& masks);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_MEASURE_STILL_DIFFERENCE_H_
