#include "results/report/evidence/curve.h"

#include <algorithm>
#include <cmath>

namespace glitchwatch {
namespace {

Curve::Point Lower(Curve::Point a, Curve::Point b) {
  Curve::Point lower = b.regularity < a.regularity ? b : a;
  lower.frame_seconds = std::max(a.frame_seconds, b.frame_seconds);
  return lower;
}

}  // namespace

void Curve::Add(Point point) {
  if (frames_++ % frames_per_point_ != 0) {
    points_.back() = Lower(points_.back(), point);
    return;
  }
  if (points_.size() == kMostPoints) {
    for (size_t i = 0; i < kMostPoints / 2; ++i)
      points_[i] = Lower(points_[2 * i], points_[2 * i + 1]);
    points_.resize(kMostPoints / 2);
    frames_per_point_ *= 2;
  }
  points_.push_back(point);
}

std::vector<float> Curve::Regularities() const {
  std::vector<float> values;
  values.reserve(points_.size());
  for (const Point& point : points_) values.push_back(std::fmin(point.regularity, 1.F));
  return values;
}

}  // namespace glitchwatch
