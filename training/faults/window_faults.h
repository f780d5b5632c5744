#ifndef GLITCHWATCH_TRAINING_FAULTS_WINDOW_FAULTS_H_
#define GLITCHWATCH_TRAINING_FAULTS_WINDOW_FAULTS_H_

#include "base/random.h"
#include "models/networks/example.h"
#include "training/faults/scene.h"

namespace glitchwatch {

// A scene with a made-up fault in some or all of its frames.
struct Faulty {
  Layer shown;
  Layer marks;  // Of Mark.
};

Family PickFamily(Random& random);

// `overlay` is where the HUD is, which mostly stays on top.
Faulty AddFault(Family family, const Scene& scene, const cv::Mat& overlay, Random& random);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FAULTS_WINDOW_FAULTS_H_
