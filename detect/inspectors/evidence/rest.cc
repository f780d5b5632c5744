#include "detect/inspectors/evidence/rest.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "detect/inspectors/picture_facts.h"

namespace glitchwatch {
namespace {

// In gray levels.
constexpr double kRestingChange = 0.6;
constexpr double kCutChange = 16;

constexpr double kRestingShare = 0.85;
constexpr double kSettlingSeconds = 0.6;

double UnchangedShare(const Image& picture, const Image& previous) {
  return std::inner_product(picture.pixels.begin(), picture.pixels.end(), previous.pixels.begin(),
                            0.0, std::plus(), [](int a, int b) { return std::abs(a - b) <= 2; }) /
         static_cast<double>(picture.pixels.size());
}

}  // namespace

Rest::Step Rest::Add(const Image& picture, const Image* previous, double elapsed) {
  if (previous == nullptr) return Step::kMoving;
  const double change = MeanChange(picture, *previous);
  left = std::max(0.0, left - elapsed);
  if (std::exchange(cut, change > kCutChange ? 1 : 0) != 0 &&
      UnchangedShare(picture, *previous) > kRestingShare)
    left = kSettlingSeconds;
  if (left > 0) return Step::kSettling;
  return change < kRestingChange ? Step::kStill : Step::kMoving;
}

}  // namespace glitchwatch
