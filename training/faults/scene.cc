#include "training/faults/scene.h"

#include <cmath>
#include <numbers>

#include "opencv2/core.hpp"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

// The shift within `reach` of `guess` that best lays the middle of `from` on `to`.
cv::Point BestShift(const cv::Mat& from, const cv::Mat& to, cv::Point guess, cv::Point reach) {
  const cv::Rect whole(0, 0, from.cols, from.rows);
  const cv::Rect middle(from.cols / 4, from.rows / 4, from.cols / 2, from.rows / 2);
  cv::Point best = guess;
  double least = HUGE_VAL;
  for (int y = guess.y - reach.y; y <= guess.y + reach.y; ++y) {
    for (int x = guess.x - reach.x; x <= guess.x + reach.x; ++x) {
      const cv::Rect moved = middle + cv::Point(x, y);
      if ((moved & whole) != moved) continue;
      const double cost =
          cv::norm(from(middle), to(moved), cv::NORM_L1) + std::abs(x) + std::abs(y);
      if (cost >= least) continue;
      least = cost;
      best = {x, y};
    }
  }
  return best;
}

cv::Point Shift(const cv::Mat& from, const cv::Mat& to) {
  constexpr int kCoarse = 4;
  cv::Mat small_from;
  cv::Mat small_to;
  cv::resize(from, small_from, from.size() / kCoarse, 0, 0, cv::INTER_AREA);
  cv::resize(to, small_to, to.size() / kCoarse, 0, 0, cv::INTER_AREA);
  const cv::Point coarse =
      BestShift(small_from, small_to, {}, {small_from.cols / 6, small_from.rows / 12});
  return BestShift(from, to, coarse * kCoarse, {2, 2});
}

}  // namespace

Motion FollowCamera(const Layer& frames, Random& random) {
  const cv::Point2f center = cv::Point2f(cv::Size2f(frames.front().size())) / 2;
  const float advance = random.Uniform(-0.015F, 0.04F);
  Motion motion = {cv::Matx33f::eye()};
  for (size_t t = 1; t < frames.size(); ++t) {
    const cv::Point2f shift = Shift(ToGray(frames[t - 1]), ToGray(frames[t]));
    const bool still = cv::norm(frames[t - 1], frames[t], cv::NORM_L1) <
                       0.5 * static_cast<double>(frames[t].total());
    motion.push_back(Translation(shift) * Similarity(center, 0, still ? 1 : 1 + advance) *
                     motion.back());
  }
  return motion;
}

cv::Mat ToGray(const cv::Mat& frame) {
  if (frame.channels() == 1) return frame;
  cv::Mat gray;
  cv::cvtColor(frame, gray, cv::COLOR_RGB2GRAY);
  return gray;
}

cv::Mat ToRgb(const cv::Mat& frame) {
  if (frame.channels() == 3) return frame;
  cv::Mat rgb;
  cv::cvtColor(frame, rgb, cv::COLOR_GRAY2RGB);
  return rgb;
}

float Side(cv::Size size) { return std::sqrt(static_cast<float>(size.area())); }

cv::Matx33f Translation(cv::Point2f shift) { return {1, 0, shift.x, 0, 1, shift.y, 0, 0, 1}; }

cv::Matx33f Similarity(cv::Point2f center, float radians, float scale) {
  const float cos = scale * std::cos(radians);
  const float sin = scale * std::sin(radians);
  return Translation(center) * cv::Matx33f(cos, -sin, 0, sin, cos, 0, 0, 0, 1) *
         Translation(-center);
}

cv::Point2f RandomPoint(cv::Size size, Random& random) {
  return {random.Uniform(0, static_cast<float>(size.width)),
          random.Uniform(0, static_cast<float>(size.height))};
}

cv::Point2f RandomDirection(Random& random) {
  const float angle = random.Signed(std::numbers::pi_v<float>);
  return {std::cos(angle), std::sin(angle)};
}

void DrawWithoutIpp() { cv::ipp::setUseIPP(false); }

cv::Mat Moved(const cv::Mat& picture, const cv::Matx33f& transform) {
  if (transform == cv::Matx33f::eye()) return picture.clone();
  // Cubic, because blur from a cheaper filter would give every moved picture away.
  cv::Mat moved;
  cv::warpAffine(picture, moved, transform.get_minor<2, 3>(0, 0), picture.size(), cv::INTER_CUBIC,
                 cv::BORDER_REFLECT);
  return moved;
}

cv::Mat Blend(const cv::Mat& back, const cv::Mat& front, const cv::Mat& alpha) {
  cv::Mat weight;
  alpha.convertTo(weight, CV_32F, 1.0 / 255);
  cv::Mat blended;
  cv::blendLinear(front, back, weight, 1 - weight, blended);
  return blended;
}

}  // namespace glitchwatch
