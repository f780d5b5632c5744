#include "models/backends/cpu/quantise.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/cpu_clones.h"

namespace glitchwatch {
namespace {

// How far the values reach below 0 and above it. As integers, they can be compared side by side.
[[gnu::always_inline]] inline std::pair<float, float> Reach(std::span<const float> values) {
  uint32_t below = std::bit_cast<uint32_t>(-0.F);
  int32_t above = std::bit_cast<int32_t>(1e-12F);
  for (const float value : values) {
    below = std::max(below, std::bit_cast<uint32_t>(value));
    above = std::max(above, std::bit_cast<int32_t>(value));
  }
  return {-std::bit_cast<float>(below), std::bit_cast<float>(above)};
}

}  // namespace

GW_CLONE_FOR_AVX2
Levels Quantise(std::span<const float> values, uint8_t* __restrict levels) {
  const auto [below, above] = Reach(values);
  // One level is spare, so that 0 can fall on a whole one.
  const float step = (below + above) / 254;
  const float zero = std::ceil(below / step);
  if (!std::isfinite(step)) return {NAN};
  for (size_t i = 0; i < values.size(); ++i)
    levels[i] = static_cast<uint8_t>(static_cast<int>(values[i] * (1 / step) + (zero + 0.5F)));
  return {step, zero};
}

GW_CLONE_FOR_AVX2
Levels Quantise(std::span<const float> values, int16_t* __restrict levels) {
  const auto [below, above] = Reach(values);
  const float step = std::max(below, above) / 8191;
  if (!std::isfinite(below + above)) return {NAN};
  for (size_t i = 0; i < values.size(); ++i)
    levels[i] = static_cast<int16_t>(static_cast<int>(values[i] * (1 / step) + 8192.5F) - 8192);
  return {step};
}

}  // namespace glitchwatch
