#ifndef GLITCHWATCH_DETECT_BASELINE_MEASURE_WARP_H_
#define GLITCHWATCH_DETECT_BASELINE_MEASURE_WARP_H_

#include <vector>

#include "detect/baseline/measure/sketch.h"

namespace glitchwatch {

// Of a frame, against the approved one.
enum class Timing : uint8_t {
  kSame,
  kTorn,  // A part of the picture is of one moment, and a part of the next.
  kOut,   // It is a part of a frame early or late.
};

// Approved frames, moved to where tonight's frame shows the same things.
struct Warped {
  std::vector<Sketch> sketches;  // The nearest first.
  std::vector<cv::Mat> unknown;  // For each, 255 in the blocks that lie outside the approved frame.
  Timing camera = Timing::kSame;
};

// Warps by optical flow, and no further than a tick of the game explains: the camera may be out by
// about as much as it moves between the two approved frames, and each thing by as much as it moves
// against the camera. So what has really moved stays where it is. `beside` may be null.
Warped WarpOnto(const Sketch& tonight, const Sketch& approved, const Sketch* beside);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_MEASURE_WARP_H_
