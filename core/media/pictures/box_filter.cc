#include "media/pictures/box_filter.h"

#include <algorithm>
#include <array>

#include "base/cpu_clones.h"

namespace glitchwatch {
namespace {

// A factor of 0 is taken from the argument. The others let the compiler use vectors.
template <ptrdiff_t kFactor>
[[gnu::always_inline]] inline void ReduceRow(const uint8_t* from, ptrdiff_t stride, ptrdiff_t given,
                                             ptrdiff_t width, uint16_t* __restrict sums,
                                             uint8_t* __restrict to) {
  const ptrdiff_t factor = kFactor > 0 ? kFactor : given;
  for (ptrdiff_t x = 0; x < width * factor; ++x) {
    uint16_t sum = 0;
    for (ptrdiff_t y = 0; y < factor; ++y) sum += from[y * stride + x];
    sums[x] = sum;
  }
  const auto area = static_cast<uint16_t>(factor * factor);
  for (ptrdiff_t x = 0; x < width; ++x) {
    uint16_t sum = area / 2;
    for (ptrdiff_t i = 0; i < factor; ++i) sum += sums[x * factor + i];
    to[x] = static_cast<uint8_t>(sum / area);
  }
}

// With code of its own for each factor up to `kMost`.
template <ptrdiff_t kMost>
[[gnu::always_inline]] inline void ReduceRowBy(const uint8_t* from, ptrdiff_t stride,
                                               ptrdiff_t factor, ptrdiff_t width, uint16_t* sums,
                                               uint8_t* to) {
  if constexpr (kMost < 2) {
    ReduceRow<0>(from, stride, factor, width, sums, to);
  } else if (factor == kMost) {
    ReduceRow<kMost>(from, stride, factor, width, sums, to);
  } else {
    ReduceRowBy<kMost - 1>(from, stride, factor, width, sums, to);
  }
}

}  // namespace

GW_CLONE_FOR_AVX2
void BoxFilter(const uint8_t* from, ptrdiff_t from_stride, int factor, Size size, uint8_t* to,
               ptrdiff_t to_stride) {
  std::array<uint16_t, kLargestFrameSide> sums;
  for (int y = 0; y < size.height; ++y, from += factor * from_stride, to += to_stride) {
    ReduceRowBy<8>(from, from_stride, factor, size.width, sums.data(), to);
  }
}

}  // namespace glitchwatch
