#ifndef GLITCHWATCH_TRAINING_FAULTS_FILLS_H_
#define GLITCHWATCH_TRAINING_FAULTS_FILLS_H_

#include "base/random.h"
#include "models/appearance/appearance.h"
#include "training/faults/scene.h"

namespace glitchwatch {

// What a fault shows in `region`, over the whole of each frame. Any fault but kGone.
Layer MakeFill(AssetFault fault, const Scene& scene, const Motion& motion, const Layer& region,
               Random& random);

// In RGB. It is often black, as where nothing was drawn.
cv::Scalar AnyColour(Random& random);

// What shows where a thing in the box is gone: the scenery, mirrored in the box's inner edge.
cv::Mat SceneryBeside(const cv::Mat& picture, const cv::Rect& box);

// An RGB picture with its light, shadows, fog or saturation lost or wrong.
cv::Mat Relit(const cv::Mat& picture, Random& random);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FAULTS_FILLS_H_
