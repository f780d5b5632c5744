#ifndef GLITCHWATCH_TRAINING_FAULTS_SCENE_H_
#define GLITCHWATCH_TRAINING_FAULTS_SCENE_H_

#include <vector>

#include "base/random.h"
#include "opencv2/core/mat.hpp"

namespace glitchwatch {

// One 8-bit picture for each frame of a scene.
using Layer = std::vector<cv::Mat>;

// The clean frames that a fault is drawn into.
struct Scene {
  Layer frames;       // Gray or RGB.
  Layer earlier;      // The few frames before those, oldest first.
  cv::Mat elsewhere;  // Another moment.

  cv::Size size() const { return frames.front().size(); }
};

// For each frame, where a point of the first frame has gone. A fault that follows this sticks to
// the scenery as a real one does. The camera's turn is measured; its advance is made up.
using Motion = std::vector<cv::Matx33f>;
Motion FollowCamera(const Layer& frames, Random& random);

// For the calling thread. OpenCV's calls into Intel's IPP each ask what CPU this is, which in a
// virtual machine takes longer than their work on pictures this small.
void DrawWithoutIpp();

cv::Mat ToGray(const cv::Mat& frame);
cv::Mat ToRgb(const cv::Mat& frame);
// Of a square of the same area. A fault's measures are shares of this.
float Side(cv::Size size);
cv::Matx33f Translation(cv::Point2f shift);
// Turns and scales about `center`.
cv::Matx33f Similarity(cv::Point2f center, float radians, float scale);
cv::Point2f RandomPoint(cv::Size size, Random& random);
cv::Point2f RandomDirection(Random& random);
// The picture moved by an affine `transform`, and mirrored where it runs out.
cv::Mat Moved(const cv::Mat& picture, const cv::Matx33f& transform);
// `front` over `back`, by a one-channel `alpha`.
cv::Mat Blend(const cv::Mat& back, const cv::Mat& front, const cv::Mat& alpha);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FAULTS_SCENE_H_
