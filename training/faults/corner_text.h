#ifndef GLITCHWATCH_TRAINING_FAULTS_CORNER_TEXT_H_
#define GLITCHWATCH_TRAINING_FAULTS_CORNER_TEXT_H_

#include <string>

#include "base/random.h"
#include "opencv2/core/mat.hpp"

namespace glitchwatch {

// What recorders write over a game: a clock, a frame counter or a build number, perhaps on a box.
// It is no fault.
class CornerText {
 public:
  CornerText(cv::Size picture, Random& random);

  const cv::Rect& box() const { return box_; }

  // Changes the last digits, as from one frame to the next.
  void Tick(Random& random);

  // The picture is gray or RGB.
  void WriteOn(cv::Mat& picture) const;

 private:
  cv::Rect box_;
  double shade_;  // How much of the picture shows through the box.
  cv::Vec3b ink_;
  double scale_;
  int thickness_;
  std::string text_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FAULTS_CORNER_TEXT_H_
