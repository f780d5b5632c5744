#ifndef GLITCHWATCH_TRAINING_FAULTS_MOTION_REGIONS_H_
#define GLITCHWATCH_TRAINING_FAULTS_MOTION_REGIONS_H_

#include "base/random.h"
#include "training/faults/scene.h"

namespace glitchwatch {

// Where a fault lies in each frame, from 0 to 255: a polygon, one side of a jagged line, some
// shards, or areas of like brightness cut along the picture's own edges.
Layer MakeRegion(const Scene& scene, const Motion& motion, Random& random);

// Ragged bands, new on each call, in which one of two coincident surfaces wins.
cv::Mat MakeBands(cv::Size size, cv::Point2f direction, float width, Random& random);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FAULTS_MOTION_REGIONS_H_
