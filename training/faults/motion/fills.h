#ifndef GLITCHWATCH_TRAINING_FAULTS_MOTION_FILLS_H_
#define GLITCHWATCH_TRAINING_FAULTS_MOTION_FILLS_H_

#include "base/random.h"
#include "models/networks/example.h"
#include "training/faults/scene.h"

namespace glitchwatch {

// What shows inside a fault of one of the regional families, over the whole of each frame.
Layer MakeFill(Family family, const Scene& scene, const Motion& motion, const Layer& region,
               Random& random);

// What shows where nothing was drawn: often black, or else any tone.
cv::Scalar RandomTone(int channels, Random& random);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FAULTS_MOTION_FILLS_H_
