#include "detect/inspectors/picture_facts.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/cpu_clones.h"
#include "frame/shrink.h"

namespace glitchwatch {
namespace {

// In just this form the compiler gives each one instruction for 32 pixels.
GW_CLONE_FOR_AVX2
int SumOfDistances(std::span<const uint8_t> levels, uint8_t from) {
  int sum = 0;
  for (const uint8_t level : levels) sum += std::abs(level - from);
  return sum;
}

GW_CLONE_FOR_AVX2
int SumOfDistances(std::span<const uint8_t> a, std::span<const uint8_t> b) {
  int sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
  return sum;
}

double ForEachPixel(int sum, const Image& picture) {
  return sum / static_cast<double>(picture.pixels.size());
}

}  // namespace

double MeanLevel(const Image& picture) {
  return ForEachPixel(SumOfDistances(picture.pixels, 0), picture);
}

double MeanChange(const Image& picture, const Image& previous) {
  return ForEachPixel(SumOfDistances(picture.pixels, previous.pixels), picture);
}

double Contrast(const Image& picture) {
  return ForEachPixel(
      SumOfDistances(picture.pixels, static_cast<uint8_t>(std::lround(MeanLevel(picture)))),
      picture);
}

Image GrayWithoutMasks(const Image& picture, const Masks& masks) {
  Image gray = Shrink(picture.View(), picture.size, 1);
  const std::vector<uint8_t> hidden = masks.Squares({gray.size});
  uint64_t sum = 0;
  for (size_t i = 0; i < hidden.size(); ++i) sum += hidden[i] == 0 ? gray.pixels[i] : 0;
  const auto tone =
      static_cast<uint8_t>(sum / std::max<ptrdiff_t>(1, std::ranges::count(hidden, 0)));
  for (size_t i = 0; i < hidden.size(); ++i)
    gray.pixels[i] = hidden[i] == 0 ? gray.pixels[i] : tone;
  return gray;
}

bool KeepsLevel(const Image& picture, double& level) {
  constexpr double kTolerance = 2;
  const double now = MeanLevel(picture);
  if (std::abs(now - level) <= kTolerance) return true;
  level = now;
  return false;
}

bool IsBlank(const Image& picture) {
  constexpr int kTolerance = 4;
  const auto mean = static_cast<int>(std::lround(MeanLevel(picture)));
  ptrdiff_t allowed = std::ssize(picture.pixels) / 500;
  return std::ranges::none_of(picture.pixels, [&](int level) {
    return std::abs(level - mean) > kTolerance && --allowed < 0;
  });
}

bool IsStill(const Image& picture, const Image& previous, int noise) {
  if (MeanChange(picture, previous) > noise / 8.0) return false;
  int most = 0;
  for (size_t i = 0; i < picture.pixels.size(); ++i)
    most = std::max(most, std::abs(picture.pixels[i] - previous.pixels[i]));
  return most <= noise;
}

}  // namespace glitchwatch
