#ifndef GLITCHWATCH_CAPTURE_EXPLORE_MOTION_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_MOTION_H_

#include "frame/pixels.h"

namespace glitchwatch {

// Pictures are of this size when their motion is measured.
inline constexpr Size kMotionSize = {160, 120};

// How the player seems to have moved from one picture to the next, by sparse optical flow.
struct PlayerMotion {
  bool of_camera = false;  // Much of the picture moved. Otherwise a figure did, or nothing.
  // In shares of the width. The camera goes the other way than the picture slides.
  float right = 0;
  float down = 0;
  int advance = 0;  // 1 if the picture grew, as when walking forwards; -1 if it shrank; or 0.
};

// Both are RGB, and a few hundredths of a second apart.
PlayerMotion MeasureMotion(const Image& before, const Image& after);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_MOTION_H_
