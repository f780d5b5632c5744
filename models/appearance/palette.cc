#include "models/appearance/palette.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "frame/shrink.h"
#include "frame/split_picture.h"
#include "models/appearance/feature.h"

namespace glitchwatch {
namespace {

constexpr int kLevels = 16;

using Colour = std::array<unsigned, 3>;

size_t BinOf(const Colour& colour) {
  return (colour[0] / 16 * kLevels + colour[1] / 16) * kLevels + colour[2] / 16;
}

template <typename Use>
void ForEachBin(const ImageView& colours, Use use) {
  for (int y = 0; y < colours.size.height; ++y) {
    const uint8_t* mean = colours.Row(y);
    for (int x = 0; x < colours.size.width; ++x, mean += 3)
      use(x, y, BinOf({mean[0], mean[1], mean[2]}));
  }
}

void AddWithNeighbours(const Colour& colour, std::string& palette) {
  for (int i = 0; i < 27; ++i) {
    const auto moved = [&](int c, int by) -> unsigned {
      return std::clamp(static_cast<int>(colour[c]) + 16 * (by - 1), 0, 255);
    };
    palette[BinOf({moved(0, i % 3), moved(1, i / 3 % 3), moved(2, i / 9)})] = 1;
  }
}

}  // namespace

void ExtendPalette(std::span<const Image* const> pictures, std::string& palette) {
  std::vector<uint8_t> seen(kPaletteBytes);
  for (const Image* picture : pictures) {
    ForEachBin(SplitPicture::Of(picture->View()).colours,
               [&seen](int, int, size_t bin) { seen[bin] = 1; });
  }
  palette.resize(kPaletteBytes);
  // Other gammas, and fades.
  constexpr auto kCurves = std::to_array<std::pair<double, double>>(
      {{1, 1}, {0.8, 1}, {1.25, 1}, {1, 0.8}, {1, 0.6}, {1, 0.4}, {1, 0.2}, {1, 0}});
  for (int bin = 0; bin < std::ssize(seen); ++bin) {
    if (seen[bin] == 0) continue;
    for (const auto& [gamma, gain] : kCurves) {
      const auto level = [&](int index) {
        return static_cast<unsigned>(255 * gain *
                                     std::pow((index % kLevels + 0.5) / kLevels, gamma));
      };
      AddWithNeighbours({level(bin / kLevels / kLevels), level(bin / kLevels), level(bin)},
                        palette);
    }
  }
}

std::vector<float> NewColours(const ImageView& colours, std::string_view palette,
                              std::span<const uint8_t> ignored) {
  constexpr int kAcross = kPatchSide / kColourBlock;
  std::vector<float> shares(ignored.size());
  ForEachBin(colours, [&](int x, int y, size_t bin) {
    if (palette[bin] != 0) return;
    const int patch = y / kAcross * (colours.size.width / kAcross) + x / kAcross;
    if (ignored[patch] == 0) shares[patch] += 1.F / (kAcross * kAcross);
  });
  return shares;
}

}  // namespace glitchwatch
