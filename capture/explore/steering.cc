#include "capture/explore/steering.h"

#include <cmath>
#include <utility>

#include "opencv2/core.hpp"

namespace glitchwatch {
namespace {

constexpr float kKeptOfSteering = 0.999F;  // At each step.
constexpr float kSteeringNoise = 0.35F;    // What is usually left unexplained of a step.
constexpr float kCarriedOver = 0.6F;       // Of that, into the next step.
// A slide of this share of the width counts nearly as much as any faster one.
constexpr float kPlainSlide = 0.008F;

// A push is sure if it is so many standard errors, and this strong.
constexpr float kErrorsOfASurePush = 3.5F;
constexpr float kLeastSurePush = 0.15F;

}  // namespace

bool Steering::Push::IsSure() const {
  return strength() > std::max(kLeastSurePush, kErrorsOfASurePush * doubt);
}

cv::Vec3f Steering::WayOf(const PlayerMotion& motion) {
  return {std::tanh(motion.right / kPlainSlide), std::tanh(motion.down / kPlainSlide),
          static_cast<float>(motion.advance)};
}

Steering::Steering(int controls)
    : inputs_by_inputs_(controls + 1, controls + 1, 0.0F),
      inputs_by_outputs_(controls + 1, 3, 0.0F),
      last_inputs_(controls + 1, 1, 0.0F),
      pushes_(controls) {}

void Steering::Learn(const Step& step, const PlayerMotion& motion) {
  const int controls = static_cast<int>(pushes_.size());
  cv::Mat1f inputs(inputs_by_inputs_.rows, 1, 0.0F);
  for (const int control : {step.main, step.second}) {
    if (control != kNoControl) inputs(control) = 1;
  }
  inputs(controls) = 1;
  const cv::Mat1f held = inputs.clone();
  inputs -= kCarriedOver * std::exchange(last_inputs_, held);
  const cv::Vec3f way = WayOf(motion) - kCarriedOver * last_way_;
  last_way_ = WayOf(motion);
  inputs_by_inputs_ = kKeptOfSteering * inputs_by_inputs_ + inputs * inputs.t();
  inputs_by_outputs_ = kKeptOfSteering * inputs_by_outputs_ + inputs * cv::Mat1f(way).t();
  const cv::Mat1f inverse =
      (inputs_by_inputs_ + cv::Mat1f::eye(inputs_by_inputs_.size())).inv(cv::DECOMP_CHOLESKY);
  const cv::Mat1f weights = inverse * inputs_by_outputs_;
  for (int control = 0; control < controls; ++control) {
    pushes_[control] = {{weights(control, 0), weights(control, 1), weights(control, 2)},
                        kSteeringNoise / std::sqrt(1 + inputs_by_inputs_(control, control))};
  }
}

}  // namespace glitchwatch
