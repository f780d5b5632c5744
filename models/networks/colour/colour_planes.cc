#include "models/networks/colour/colour_planes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/cpu_clones.h"

namespace glitchwatch {
namespace {

const std::array<float, 256> kLogLevels = [] {
  std::array<float, 256> levels = {};
  for (size_t i = 0; i < levels.size(); ++i)
    levels[i] = std::log(static_cast<float>(i) + kDarkestLevel) - kMiddleLogLevel;
  return levels;
}();

// One row of blocks. `light` is [5, width + 1]: its pixels, after the row and the column before.
GW_CLONE_FOR_AVX2
void WriteBlockRow(const uint8_t* colours, const float* light, ptrdiff_t width, float height_share,
                   float* __restrict steps, float* __restrict out) {
  const ptrdiff_t stride = width + 1;
  // For each column: the sums of its steps across, its steps down, and the lesser of each two.
  std::fill_n(steps, 3 * width, 0.F);
  for (ptrdiff_t y = 1; y <= kPlaneBlock; ++y) {
    const float* row = light + y * stride + 1;
    for (ptrdiff_t x = 0; x < width; ++x) {
      const float across = std::abs(row[x] - row[x - 1]);
      const float down = std::abs(row[x] - row[x - stride]);
      steps[x] += across;
      steps[width + x] += down;
      steps[2 * width + x] += across < down ? across : down;
    }
  }
  for (ptrdiff_t x = 0; x < width; x += kPlaneBlock, out += kColourPlaneCount) {
    float columns[kPlaneBlock] = {};
    for (ptrdiff_t y = 0; y < kPlaneBlock; ++y) {
      for (ptrdiff_t i = 0; i < kPlaneBlock; ++i) columns[i] += light[(y + 1) * stride + 1 + x + i];
    }
    const float mean = (columns[0] + columns[1] + columns[2] + columns[3]) / 16;
    for (ptrdiff_t y = 0; y < kPlaneBlock; ++y) {
      for (ptrdiff_t i = 0; i < kPlaneBlock; ++i)
        out[y * kPlaneBlock + i] = 4 * (light[(y + 1) * stride + 1 + x + i] - mean);
    }
    const auto level = [&](int c) { return kLogLevels[colours[3 * x / kPlaneBlock + c]]; };
    float* summary = out + kFirstSummaryPlane;
    summary[0] = mean;
    summary[1] = 2 * (level(0) - level(1));
    summary[2] = 2 * level(2) - level(0) - level(1);
    for (ptrdiff_t kind = 0; kind < 3; ++kind) {
      const float* step = steps + kind * width + x;
      summary[3 + kind] = std::log((step[0] + step[1] + step[2] + step[3]) / 16 + 0.01F) + 3;
    }
    summary[kSummaryPlanes] = 2 * static_cast<float>(x + 2) / static_cast<float>(width) - 1;
    summary[kSummaryPlanes + 1] = 2 * height_share - 1;
  }
}

}  // namespace

void WriteColourPlanes(const SplitPicture& picture, float* planes, ptrdiff_t row_stride) {
  const ptrdiff_t width = picture.gray.size.width;
  const int height = picture.gray.size.height;
  std::vector<float> light((kPlaneBlock + 1) * (width + 1));
  std::vector<float> steps(3 * width);
  for (int top = 0; top < height; top += kPlaneBlock, planes += row_stride) {
    for (int y = 0; y <= kPlaneBlock; ++y) {
      const uint8_t* pixel = picture.gray.Row(std::max(0, top + y - 1));
      float* row = &light[y * (width + 1)];
      for (ptrdiff_t x = 0; x < width; ++x) row[x + 1] = kLogLevels[pixel[x]];
      row[0] = row[1];
    }
    WriteBlockRow(picture.colours.Row(top / kPlaneBlock), light.data(), width,
                  static_cast<float>(top + 2) / static_cast<float>(height), steps.data(), planes);
  }
}

}  // namespace glitchwatch
