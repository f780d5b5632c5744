#include "detect/baseline/events/shift.h"

#include <algorithm>

#include "opencv2/core.hpp"

namespace glitchwatch {

Shift::Shift(const Spot& spot, const cv::Mat& tonight, const cv::Mat& tonight_steps,
             const cv::Mat& approved, const cv::Mat& approved_steps) {
  // Detail is a few levels where colour is tens, and has one number for colour's three.
  constexpr double kDetailWeight = 3;
  for (int y = 0; y < spot.box.height; ++y) {
    for (int x = 0; x < spot.box.width; ++x) {
      if (spot.excess.at<uint8_t>(y, x) == 0) continue;
      const cv::Point at = spot.box.tl() + cv::Point(x, y);
      const cv::Vec3d colour =
          cv::Vec3d(tonight.at<cv::Vec3b>(at)) - cv::Vec3d(approved.at<cv::Vec3b>(at));
      const cv::Vec4d step(
          colour[0], colour[1], colour[2],
          kDetailWeight * (tonight_steps.at<uint8_t>(at) - approved_steps.at<uint8_t>(at)));
      sum_ += step;
      lengths_ += cv::norm(step);
    }
  }
}

Shift& Shift::operator+=(const Shift& other) {
  sum_ += other.sum_;
  lengths_ += other.lengths_;
  return *this;
}

double Shift::Likeness(const Shift& other) const {
  const auto scale = [](const Shift& one) {
    return std::max({cv::norm(one.sum_), one.lengths_ / 4, 1.0});
  };
  return sum_.dot(other.sum_) / (scale(*this) * scale(other));
}

}  // namespace glitchwatch
