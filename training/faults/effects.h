#ifndef GLITCHWATCH_TRAINING_FAULTS_EFFECTS_H_
#define GLITCHWATCH_TRAINING_FAULTS_EFFECTS_H_

#include <span>

#include "base/random.h"
#include "opencv2/core/mat.hpp"

namespace glitchwatch {

inline constexpr float kEffectShare = 0.15F;  // Of the examples.

// Draws a made-up burst, smoke, sparks, beam or light over gray or RGB frames. Games have more such
// effects than minutes of footage show, and none is a fault. Returns how much of each pixel of the
// last frame is covered, from 0 to 1.
cv::Mat AddEffect(std::span<cv::Mat> frames, Random& random);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FAULTS_EFFECTS_H_
