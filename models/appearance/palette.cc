#include "models/appearance/palette.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/cpu_clones.h"
#include "models/appearance/feature.h"

namespace glitchwatch {
namespace {

constexpr int kLevels = 16;
constexpr int kColourBlock = 4;

using Colour = std::array<int, 3>;

size_t BinOf(const Colour& colour) {
  return (colour[0] / 16 * kLevels + colour[1] / 16) * kLevels + colour[2] / 16;
}

// The bin of each block's mean colour, row by row.
GW_CLONE_FOR_AVX2
std::vector<uint16_t> BlockBins(const Image& picture) {
  const size_t row = picture.View().RowBytes();
  const size_t blocks = picture.size.width / kColourBlock;
  std::vector<uint16_t> bins(blocks * (picture.size.height / kColourBlock));
  std::vector<uint16_t> sums(row);
  std::vector<uint16_t> levels(row);
  uint16_t* bin = bins.data();
  for (int y = 0; y < picture.size.height; y += kColourBlock) {
    const uint8_t* top = picture.View().Row(y);
    for (size_t i = 0; i < row; ++i)
      sums[i] = top[i] + top[row + i] + top[2 * row + i] + top[3 * row + i];
    for (size_t i = 0; i + 9 < row; ++i)
      levels[i] = static_cast<uint16_t>(sums[i] + sums[i + 3] + sums[i + 6] + sums[i + 9]) >> 8;
    for (size_t i = 0; i < 12 * blocks; i += 12)
      *bin++ = (levels[i] * kLevels + levels[i + 1]) * kLevels + levels[i + 2];
  }
  return bins;
}

void AddWithNeighbours(const Colour& colour, std::string& palette) {
  for (int i = 0; i < 27; ++i) {
    const auto moved = [&](int c, int by) { return std::clamp(colour[c] + 16 * (by - 1), 0, 255); };
    palette[BinOf({moved(0, i % 3), moved(1, i / 3 % 3), moved(2, i / 9)})] = 1;
  }
}

}  // namespace

void ExtendPalette(std::span<const Image* const> pictures, std::string& palette) {
  std::vector<uint8_t> seen(kPaletteBytes);
  for (const Image* picture : pictures) {
    for (const uint16_t bin : BlockBins(*picture)) seen[bin] = 1;
  }
  palette.resize(kPaletteBytes);
  // Other gammas, and fades.
  constexpr auto kCurves = std::to_array<std::pair<double, double>>(
      {{1, 1}, {0.8, 1}, {1.25, 1}, {1, 0.8}, {1, 0.6}, {1, 0.4}, {1, 0.2}, {1, 0}});
  for (int bin = 0; bin < std::ssize(seen); ++bin) {
    if (seen[bin] == 0) continue;
    for (const auto& [gamma, gain] : kCurves) {
      const auto level = [&](int index) {
        return static_cast<int>(255 * gain * std::pow((index % kLevels + 0.5) / kLevels, gamma));
      };
      AddWithNeighbours({level(bin / kLevels / kLevels), level(bin / kLevels), level(bin)},
                        palette);
    }
  }
}

std::vector<uint8_t> IgnoredPatches(Size patches, std::span<const Region> masks) {
  const auto near = [](int index, int count, double from, double to) {
    return index + 1.5 > from * count && index - 0.5 < to * count;
  };
  std::vector<uint8_t> ignored(patches.Area());
  for (int i = 0; i < std::ssize(ignored); ++i) {
    for (const Region& mask : masks) {
      if (near(i % patches.width, patches.width, mask.left, mask.right) &&
          near(i / patches.width, patches.height, mask.top, mask.bottom))
        ignored[i] = 1;
    }
  }
  return ignored;
}

std::vector<float> NewColours(const Image& picture, std::string_view palette,
                              std::span<const uint8_t> ignored) {
  const int columns = picture.size.width / kPatchSide;
  constexpr int kAcross = kPatchSide / kColourBlock;
  std::vector<float> shares(ignored.size());
  const std::vector<uint16_t> bins = BlockBins(picture);
  for (int i = 0; i < std::ssize(bins); ++i) {
    if (palette[bins[i]] != 0) continue;
    const int patch = i / (kAcross * columns) / kAcross * columns + i / kAcross % columns;
    if (ignored[patch] == 0) shares[patch] += 1.F / (kAcross * kAcross);
  }
  return shares;
}

}  // namespace glitchwatch
