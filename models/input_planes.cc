#include "models/input_planes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "frame/shrink.h"
#include "models/motion.h"

namespace glitchwatch {
namespace {

constexpr int kRadius = 2;  // Of the local mean.

const std::array<float, 256>& LogTable() {
  static const std::array<float, 256> kTable = [] {
    std::array<float, 256> table{};
    for (size_t i = 0; i < table.size(); ++i) table[i] = std::log((static_cast<float>(i) + 8) / 60);
    return table;
  }();
  return kTable;
}

// The mean of the square around row `y`'s pixels. The picture's edge repeats outwards.
void LocalMeans(std::span<const float> plane, Size size, int y, std::vector<float>& columns,
                std::vector<float>& means) {
  const size_t width = size.width;
  std::ranges::fill(columns, 0.F);
  for (int row = y - kRadius; row <= y + kRadius; ++row) {
    const float* values = &plane[std::clamp(row, 0, size.height - 1) * width];
    for (size_t x = 0; x < width; ++x) columns[x + kRadius] += values[x];
  }
  std::fill_n(columns.begin(), kRadius, columns[kRadius]);
  std::fill_n(columns.rbegin(), kRadius, columns[width + kRadius - 1]);
  constexpr int kSide = 2 * kRadius + 1;
  for (size_t x = 0; x < width; ++x) {
    float sum = 0;
    for (int i = 0; i < kSide; ++i) sum += columns[x + i];
    means[x] = sum * (1.F / (kSide * kSide));
  }
}

std::vector<uint8_t> Brightness(const Image& image) {
  if (image.channels == 1) return image.pixels;
  std::vector<uint8_t> gray(image.size.Area());
  for (size_t i = 0; i < gray.size(); ++i)
    gray[i] = Gray(image.pixels[3 * i], image.pixels[3 * i + 1], image.pixels[3 * i + 2]);
  return gray;
}

float Clipped(float change) { return std::min(std::abs(change) * 12, 1.5F) - 0.75F; }

}  // namespace

void WriteLogBrightness(const Image& image, std::span<float> plane) {
  std::ranges::transform(Brightness(image), plane.begin(),
                         [&log = LogTable()](uint8_t level) { return log[level]; });
}

void WriteInputPlanes(const Image& image, const Image& previous, std::span<float> planes) {
  const std::array<float, 256>& log = LogTable();
  const size_t width = image.size.width;
  const std::vector<uint8_t> before = Brightness(previous);
  const std::vector<uint8_t> followed = FollowMotion(Brightness(image), before, image.size);
  std::vector<float> now(image.size.Area());
  std::vector<float> columns(width + size_t{2} * kRadius);
  std::vector<float> means(width);
  WriteLogBrightness(image, now);

  float* out = planes.data();
  for (int y = 0; y < image.size.height; ++y) {
    LocalMeans(now, image.size, y, columns, means);
    for (size_t x = 0, at = y * width; x < width; ++x, ++at) {
      const float change = now[at] - log[before[at]];
      const float unexplained = now[at] - log[followed[at]];
      *out++ = now[at];
      *out++ = 6 * (now[at] - means[x]);
      *out++ = 2 * change;
      *out++ = Clipped(change);
      *out++ = 6 * unexplained;
      *out++ = Clipped(unexplained);
      if (image.channels == 1) continue;
      const uint8_t* rgb = &image.pixels[3 * at];
      *out++ = 3 * (log[rgb[0]] - log[rgb[1]]);
      *out++ = 3 * (log[rgb[2]] - log[rgb[1]]);
    }
  }
}

}  // namespace glitchwatch
