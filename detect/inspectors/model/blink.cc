#include "detect/inspectors/model/blink.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "detect/inspectors/picture_facts.h"
#include "frame/shrink.h"

namespace glitchwatch {
namespace {

constexpr double kLongestBlinkSeconds = 0.25;
constexpr double kSuddenLevels = 12;
// Shares of how far the blank frame was from the picture before it: at rest, and in a fast turn.
constexpr double kSamePictureShare = 0.15;
constexpr double kTurnedPictureShare = 0.4;

}  // namespace

Blink::Step Blink::Add(const Image& picture, double elapsed) {
  const Image small = Shrink(picture.View(), {4, 3}, 1);
  const double change =
      std::inner_product(before.begin(), before.end(), small.pixels.begin(), 0.0, std::plus(),
                         [](double a, double b) { return std::abs(a - b); }) /
      static_cast<double>(before.size());
  if (IsBlank(picture)) {
    if (blank_seconds == 0 && std::ranges::max(before) > 0 && change > kSuddenLevels) drop = change;
    blank_seconds += std::max(elapsed, 1e-3);
    if (blank_seconds > kLongestBlinkSeconds) drop = 0;
    return drop > 0 ? Step::kDroppedOut : Step::kNone;
  }
  std::ranges::copy(small.pixels, before.begin());
  blank_seconds = 0;
  const double allowed = std::min(kSamePictureShare * drop + 3 * pace, kTurnedPictureShare * drop);
  pace = change;
  drop = 0;
  return change < allowed ? Step::kBack : Step::kNone;
}

}  // namespace glitchwatch
