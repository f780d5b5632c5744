#ifndef GLITCHWATCH_TRAINING_FAULTS_REGIONS_H_
#define GLITCHWATCH_TRAINING_FAULTS_REGIONS_H_

#include "base/random.h"
#include "models/appearance/appearance.h"
#include "training/faults/scene.h"

namespace glitchwatch {

// Where such a fault lies in each frame, from 0 to 255: on one material, or in slabs, shards, tiles
// or bands. Any fault but kGone.
Layer MakeRegion(AssetFault fault, const Scene& scene, const Motion& motion, Random& random);

// A box with soft edges.
cv::Mat SoftBox(const cv::Rect& box, cv::Size size);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FAULTS_REGIONS_H_
