#include "models/scoring/row_jump.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/cpu_clones.h"
#include "models/networks/cells.h"

namespace glitchwatch {
namespace {

// A change this small, as a share of the row's brightness, is a codec's noise.
constexpr float kCodecNoise = 0.01F;
constexpr int kDarkLevel = 12;
// A frame is a repeat if no row changed by this share of the most that one did in the other step.
constexpr float kRepeatShare = 0.15F;

struct RowSums {
  int change = 0;
  int light = 0;
};

GW_CLONE_FOR_AVX2
RowSums SumRow(std::span<const uint8_t> a, const uint8_t* b) {
  int change = 0;
  int light = 0;
  for (size_t i = 0; i < a.size(); ++i) change += std::abs(a[i] - b[i]);
  for (size_t i = 0; i < a.size(); ++i) light += static_cast<uint16_t>(a[i] + b[i]);
  return {change, light};
}

// For each row, its mean change as a share of its brightness.
std::vector<float> RowChanges(const Image& before, const Image& after,
                              std::span<const uint8_t> ignored) {
  const int columns = CellsAcross(after.size.width);
  const int bytes = after.size.width * after.channels;
  const int cell_bytes = kCellSide * after.channels;
  std::vector<float> changes(after.size.height);
  for (int y = 0; y < after.size.height; ++y) {
    const uint8_t* a = before.View().Row(y);
    const uint8_t* b = after.View().Row(y);
    const uint8_t* skipped = &ignored[static_cast<size_t>(y / kCellSide) * columns];
    int change = 0;
    int light = 1;
    for (int column = 0; column < columns; ++column) {
      const int first = column * cell_bytes;
      while (column < columns && skipped[column] == 0) ++column;
      const int end = std::min(column * cell_bytes, bytes);
      const RowSums sums = SumRow({a + first, a + end}, b + first);
      change += sums.change;
      light += sums.light + 2 * kDarkLevel * (end - first);
    }
    changes[y] = 2 * static_cast<float>(change) / static_cast<float>(light);
  }
  return changes;
}

}  // namespace

float RowJump(const Image& first, const Image& second, const Image& third,
              std::span<const uint8_t> ignored) {
  const std::vector<float> earlier = RowChanges(first, second, ignored);
  std::vector<float> paces = RowChanges(second, third, ignored);
  const std::pair<float, float> most =
      std::minmax({std::ranges::max(earlier), std::ranges::max(paces)});
  if (most.first <= kRepeatShare * most.second) return 0;
  for (size_t y = 0; y < paces.size(); ++y)
    paces[y] = std::log((paces[y] + kCodecNoise) / (earlier[y] + kCodecNoise));
  // The line that best parts the rows that sped up from those that did not.
  const auto rows = static_cast<float>(paces.size());
  const float mean = std::accumulate(paces.begin(), paces.end(), 0.F) / rows;
  float sum = 0;
  float widest = 0;
  for (const float pace : paces) widest = std::max(widest, std::abs(sum += pace - mean));
  return 4 * widest / rows;
}

}  // namespace glitchwatch
