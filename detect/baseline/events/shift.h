#ifndef GLITCHWATCH_DETECT_BASELINE_EVENTS_SHIFT_H_
#define GLITCHWATCH_DETECT_BASELINE_EVENTS_SHIFT_H_

#include "detect/baseline/measure/spots.h"

namespace glitchwatch {

// Which way a thing has changed, in colour and in detail. Fog and shade leave that alone, so it is
// the same wherever the thing is seen.
class Shift {
 public:
  Shift() = default;
  // Each picture's colours and its steps between pixels, on the spot's map.
  Shift(const Spot& spot, const cv::Mat& tonight, const cv::Mat& tonight_steps,
        const cv::Mat& approved, const cv::Mat& approved_steps);

  Shift& operator+=(const Shift& other);

  // From -1 to 1. Near 0 if either goes every way, as one text in place of another does.
  double Likeness(const Shift& other) const;

 private:
  cv::Vec4d sum_;
  double lengths_ = 0;
};

// Two changes at least this alike are one thing's.
inline constexpr double kSameThing = 0.7;

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_EVENTS_SHIFT_H_
