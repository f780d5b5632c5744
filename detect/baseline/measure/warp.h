#ifndef GLITCHWATCH_DETECT_BASELINE_MEASURE_WARP_H_
#define GLITCHWATCH_DETECT_BASELINE_MEASURE_WARP_H_

#include <vector>

#include "detect/baseline/measure/sketch.h"

namespace glitchwatch {

// Of the camera as a whole.
enum class CameraPlace : uint8_t {
  kSame,
  kTorn,  // A part of the picture is of one moment, and a part of the next.
  kOut,
};

// Approved frames, moved to where tonight's frame shows the same things.
struct Warped {
  std::vector<Sketch> sketches;  // The nearest first.
  std::vector<cv::Mat> unknown;  // For each, 255 in the blocks that lie outside the approved frame.
  CameraPlace camera = CameraPlace::kSame;
  bool camera_moves = false;  // From the one approved frame to the other.
};

// Warps by optical flow, and no further than a tick of the game explains: the camera may be out by
// about as much as it moves between the two approved frames, and each thing by as much as it moves
// against the camera. So what has really moved stays where it is. `beside` may be null.
Warped WarpOnto(const Sketch& tonight, const Sketch& approved, const Sketch* beside);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_MEASURE_WARP_H_
