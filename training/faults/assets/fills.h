#ifndef GLITCHWATCH_TRAINING_FAULTS_ASSETS_FILLS_H_
#define GLITCHWATCH_TRAINING_FAULTS_ASSETS_FILLS_H_

#include "base/random.h"
#include "models/appearance/appearance.h"
#include "opencv2/core/mat.hpp"

namespace glitchwatch::asset_faults {

// What a fault shows in `region`, as a picture of the same size. Any fault but kGone.
cv::Mat Fill(AssetFault fault, const cv::Mat& picture, const cv::Mat& elsewhere,
             const cv::Mat& region, Random& random);

// What shows where a thing in the box is gone: the scenery, mirrored in the box's inner edge.
cv::Mat SceneryBeside(const cv::Mat& picture, const cv::Rect& box);

// The whole picture with its light, shadows, fog or saturation lost or wrong.
cv::Mat Relit(const cv::Mat& picture, Random& random);

}  // namespace glitchwatch::asset_faults

#endif  // GLITCHWATCH_TRAINING_FAULTS_ASSETS_FILLS_H_
