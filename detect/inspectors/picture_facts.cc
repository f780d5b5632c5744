#include "detect/inspectors/picture_facts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/cpu_clones.h"

namespace glitchwatch {

GW_CLONE_FOR_AVX2
double MeanLevel(const Image& picture) {
  return std::accumulate(picture.pixels.begin(), picture.pixels.end(), 0U) /
         static_cast<double>(picture.pixels.size());
}

GW_CLONE_FOR_AVX2
double MeanChange(const Image& picture, const Image& previous) {
  int sum = 0;
  for (size_t i = 0; i < picture.pixels.size(); ++i)
    sum += std::abs(picture.pixels[i] - previous.pixels[i]);
  return sum / static_cast<double>(picture.pixels.size());
}

GW_CLONE_FOR_AVX2
double Contrast(const Image& picture) {
  const auto mean = static_cast<uint8_t>(std::lround(MeanLevel(picture)));
  int sum = 0;
  for (const uint8_t level : picture.pixels) sum += std::abs(level - mean);
  return sum / static_cast<double>(picture.pixels.size());
}

bool KeepsLevel(const Image& picture, double& level) {
  constexpr double kTolerance = 2;
  const double now = MeanLevel(picture);
  if (std::abs(now - level) <= kTolerance) return true;
  level = now;
  return false;
}

GW_CLONE_FOR_AVX2
bool IsBlank(const Image& picture) {
  constexpr int kTolerance = 4;
  const auto mean = static_cast<int>(std::lround(MeanLevel(picture)));
  int others = 0;
  for (const uint8_t level : picture.pixels) others += std::abs(level - mean) > kTolerance ? 1 : 0;
  return others <= std::ssize(picture.pixels) / 500;
}

bool IsStill(const Image& picture, const Image& previous, int noise) {
  if (MeanChange(picture, previous) > noise / 8.0) return false;
  int most = 0;
  for (size_t i = 0; i < picture.pixels.size(); ++i)
    most = std::max(most, std::abs(picture.pixels[i] - previous.pixels[i]));
  return most <= noise;
}

}  // namespace glitchwatch
