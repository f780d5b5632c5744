#include "detect/clustering/namer.h"

#include <algorithm>
#include <cmath>

namespace glitchwatch {
namespace {

float KnownDistance(const Point& a, const Point& b) {
  float sum = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    if (const float step = a[i] - b[i]; !std::isnan(step)) sum += step * step;
  }
  return std::sqrt(sum);
}

}  // namespace

std::optional<Naming> Name(std::span<const NamedPoint> examples, const Point& point, float reach) {
  const NamedPoint* nearest = nullptr;
  float least = reach;
  float rival = reach;  // The distance to any other category.
  for (const NamedPoint& example : examples) {
    if (example.point.size() != point.size()) continue;
    const float distance = KnownDistance(example.point, point);
    const bool same = nearest != nullptr && nearest->category == example.category;
    if (!same) rival = std::min(rival, std::max(distance, least));
    if (distance >= least) continue;
    least = distance;
    nearest = &example;
  }
  if (nearest == nullptr) return std::nullopt;
  return Naming{nearest->category, rival > 0 ? 1 - least / rival : 0};
}

float ChooseReach(std::span<const NamedPoint> examples, float usual) {
  constexpr size_t kMostAsked = 200;
  constexpr double kMisnamedShare = 0.2;
  constexpr float kExamplesForHalf = 8;
  std::vector<float> strangers;
  for (size_t i = 0; i < examples.size(); i += examples.size() / kMostAsked + 1) {
    float nearest = 1.2F * usual;
    for (const NamedPoint& other : examples) {
      if (other.category != examples[i].category && other.point.size() == examples[i].point.size())
        nearest = std::min(nearest, KnownDistance(other.point, examples[i].point));
    }
    strangers.push_back(std::max(nearest, 0.7F * usual));
  }
  if (strangers.empty()) return usual;
  std::ranges::sort(strangers);
  const auto count = static_cast<float>(strangers.size());
  return std::lerp(usual, strangers[static_cast<size_t>(kMisnamedShare * count)],
                   count / (count + kExamplesForHalf));
}

}  // namespace glitchwatch
