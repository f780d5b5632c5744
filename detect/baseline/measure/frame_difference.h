#ifndef GLITCHWATCH_DETECT_BASELINE_MEASURE_FRAME_DIFFERENCE_H_
#define GLITCHWATCH_DETECT_BASELINE_MEASURE_FRAME_DIFFERENCE_H_

#include "detect/baseline/measure/change.h"
#include "detect/baseline/measure/sketch.h"
#include "detect/baseline/measure/tone_curve.h"

namespace glitchwatch {

// A block's excess is this at twice what is tolerated.
inline constexpr int kUnitExcess = 32;
inline constexpr int kMostExcess = 2 * kUnitExcess;

// The spots of a map of blocks that are too great for noise.
std::vector<Spot> SpotsIn(const cv::Mat& excess);
Change ChangeIn(const cv::Mat& excess);

// How one frame of video differs from another, block by block, in colour and in fine detail. What
// is tolerated in a block grows with its contrast, as what the eye forgives does, and with the
// noise of the pair as a whole, up to a limit.
class FrameDifference {
 public:
  // `tone` takes the approved run's levels to tonight's.
  FrameDifference(const Sketch& tonight, const Sketch& approved, const ToneCurve& tone);

  // Of each block. `allowance` is how many more levels it may differ by, and may be empty.
  cv::Mat Excess(const cv::Mat& allowance = {}) const;

 private:
  // For each block, the levels by which it is past what is tolerated, and what that is.
  cv::Mat over_;
  cv::Mat tolerated_;
};

// The excess of each block in the mean colour and the sharpness of the few blocks around it. A warp
// that is a pixel or two out hardly changes those, so they show faint faults in a loose test.
cv::Mat BroadExcess(const Sketch& tonight, const Sketch& approved, const ToneCurve& tone);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_MEASURE_FRAME_DIFFERENCE_H_
