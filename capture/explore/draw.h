#ifndef GLITCHWATCH_CAPTURE_EXPLORE_DRAW_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_DRAW_H_

#include <numeric>
#include <optional>
#include <span>

#include "base/random.h"

namespace glitchwatch {

// An index, with a chance in proportion to its weight. Nothing if all are 0.
inline std::optional<int> DrawByWeight(std::span<const float> weights, Random& random) {
  float left = random.Uniform(0, std::accumulate(weights.begin(), weights.end(), 0.0F));
  std::optional<int> drawn;
  for (int i = 0; i < std::ssize(weights) && left >= 0; ++i) {
    if (weights[i] <= 0) continue;
    drawn = i;
    left -= weights[i];
  }
  return drawn;
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_DRAW_H_
