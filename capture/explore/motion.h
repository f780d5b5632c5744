#ifndef GLITCHWATCH_CAPTURE_EXPLORE_MOTION_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_MOTION_H_

#include "frame/pixels.h"

namespace glitchwatch {

// Pictures are of this size when their motion is measured.
inline constexpr Size kMotionSize = {160, 120};

// How the camera moved from one picture to the next, by sparse optical flow.
struct CameraMotion {
  bool moved = false;  // Much of the picture went one way, or came nearer, and not just a figure.
  float sideways = 0;  // How far, in shares of the width.
  int advance = 0;     // 1 if it all grew, as when walking forwards; -1 if it shrank; or 0.
};

// Both are RGB.
CameraMotion MeasureMotion(const Image& before, const Image& after);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_MOTION_H_
