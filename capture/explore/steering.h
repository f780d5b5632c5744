#ifndef GLITCHWATCH_CAPTURE_EXPLORE_STEERING_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_STEERING_H_

#include "capture/explore/controls.h"
#include "capture/explore/motion.h"
#include "opencv2/core/mat.hpp"

namespace glitchwatch {

// Which way each control moves the player. It is a ridge regression of each step's motion on the
// controls that were held, so that no key is credited with what another did, or with a cut scene.
// What is not explained, such as a fall, goes on for several steps, so it is the changes from step
// to step that count most (generalised least squares, after Cochrane and Orcutt). Old steps fade.
class Steering {
 public:
  struct Push {
    cv::Vec3f way;    // Right, down and forwards, each from about -1 to 1.
    float doubt = 1;  // The standard error of each.

    float strength() const { return static_cast<float>(cv::norm(way)); }
    bool IsSure() const;
  };

  // As a push's way has it.
  static cv::Vec3f WayOf(const PlayerMotion& motion);

  explicit Steering(int controls);

  void Learn(const Step& step, const PlayerMotion& motion);
  const Push& PushOf(int control) const { return pushes_[control]; }

 private:
  cv::Mat1f inputs_by_inputs_;   // [inputs, inputs]: the controls, and then 1.
  cv::Mat1f inputs_by_outputs_;  // [inputs, 3]
  cv::Mat1f last_inputs_;        // [inputs, 1]
  cv::Vec3f last_way_;
  std::vector<Push> pushes_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_STEERING_H_
