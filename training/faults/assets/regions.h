#ifndef GLITCHWATCH_TRAINING_FAULTS_ASSETS_REGIONS_H_
#define GLITCHWATCH_TRAINING_FAULTS_ASSETS_REGIONS_H_

#include "base/random.h"
#include "opencv2/core/mat.hpp"

namespace glitchwatch::asset_faults {

// Where a fault is. Each is one channel, from 0 to 255.

// Whatever has about the hue of one point, as one material would under any light.
cv::Mat Material(const cv::Mat& picture, Random& random);
cv::Mat Polygon(cv::Size size, Random& random);
// Thin triangles, as stray vertices draw.
cv::Mat Shards(cv::Size size, Random& random);
// Some of the squares of a grid, within `region`.
cv::Mat Tiles(const cv::Mat& region, Random& random);
// Fine broken stripes, within `region`.
cv::Mat Stripes(const cv::Mat& region, Random& random);
// A box with soft edges.
cv::Mat Around(const cv::Rect& box, cv::Size size);

// A texture laid over a picture of this size, flat or in perspective. `texel` is in pixels.
cv::Mat Laid(const cv::Mat& texture, float texel, cv::Size size, Random& random);

}  // namespace glitchwatch::asset_faults

#endif  // GLITCHWATCH_TRAINING_FAULTS_ASSETS_REGIONS_H_
