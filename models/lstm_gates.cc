#include "models/lstm_gates.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/cpu_clones.h"

namespace glitchwatch {
namespace {

// Within 3e-7 of the true value. It has no branch or call, so loops over it are vectorised.
[[gnu::always_inline]] inline float Sigmoid(float x) {
  // e^-x = 2^n e^r, with n whole and r within half of ln 2 of zero.
  const float twos = std::min(std::max(x * -1.44269504F, -60.F), 60.F);
  const auto biased = static_cast<int32_t>(twos + 127.5F);
  const float r = (twos - static_cast<float>(biased - 127)) * 0.69314718F;
  const float series =
      1 +
      r * (1 + r * (1.F / 2 + r * (1.F / 6 + r * (1.F / 24 + r * (1.F / 120 + r * (1.F / 720))))));
  return 1 / (1 + std::bit_cast<float>(biased << 23) * series);
}

[[gnu::always_inline]] inline float Tanh(float x) { return 2 * Sigmoid(2 * x) - 1; }

}  // namespace

GW_CLONE_FOR_AVX2
void StepLstmGates(size_t pixels, size_t channels, const float* __restrict sums,
                   float* __restrict cell, float* __restrict hidden) {
  for (size_t pixel = 0; pixel < pixels;
       ++pixel, sums += 4 * channels, cell += channels, hidden += channels) {
    for (size_t i = 0; i < channels; ++i) {
      cell[i] =
          Sigmoid(sums[i]) * Tanh(sums[3 * channels + i]) + Sigmoid(sums[channels + i]) * cell[i];
    }
    for (size_t i = 0; i < channels; ++i)
      hidden[i] = Sigmoid(sums[2 * channels + i]) * Tanh(cell[i]);
  }
}

}  // namespace glitchwatch
