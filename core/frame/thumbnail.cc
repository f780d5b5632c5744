#include "frame/thumbnail.h"

#include <algorithm>
#include <cmath>

#include "frame/shrink.h"

namespace glitchwatch {
namespace {

using LogThumbnail = std::array<float, std::tuple_size_v<Thumbnail>>;

// Each cell's logarithm, less its row's mean: nearly every thumbnail has a floor and a ceiling.
LogThumbnail Relief(const Thumbnail& thumbnail, const Region& left_out) {
  LogThumbnail relief = {};
  const std::vector<uint8_t> hidden = Masks{left_out}.Squares({kThumbnailSize});
  for (int y = 0; y < kThumbnailSize.height; ++y) {
    const size_t row = static_cast<size_t>(y) * kThumbnailSize.width;
    const auto counts = [&](int x) { return hidden[row + x] == 0; };
    float sum = 0;
    float count = 0;
    for (int x = 0; x < kThumbnailSize.width; ++x) {
      if (!counts(x)) continue;
      sum += relief[row + x] = std::log(static_cast<float>(thumbnail[row + x]) + 16);
      ++count;
    }
    for (int x = 0; x < kThumbnailSize.width; ++x) relief[row + x] -= counts(x) ? sum / count : 0;
  }
  return relief;
}

float Correlation(const LogThumbnail& a, const LogThumbnail& b, int right, int down) {
  constexpr float kFlat = 0.05F;  // Keeps noise in a flat thumbnail from correlating.
  float both = 0;
  float first = kFlat;
  float second = kFlat;
  for (int y = std::max(0, -down); y < kThumbnailSize.height - std::max(0, down); ++y) {
    for (int x = std::max(0, -right); x < kThumbnailSize.width - std::max(0, right); ++x) {
      const float p = a[y * kThumbnailSize.width + x];
      const float q = b[(y + down) * kThumbnailSize.width + x + right];
      both += p * q;
      first += p * p;
      second += q * q;
    }
  }
  return both / std::sqrt(first * second);
}

}  // namespace

Thumbnail MakeThumbnail(const ImageView& image) {
  Thumbnail thumbnail = {};
  std::ranges::copy(Shrink(image, kThumbnailSize, 1).pixels, thumbnail.begin());
  return thumbnail;
}

double ShareThatDiffers(const Thumbnail& a, const Thumbnail& b, const Masks& masks) {
  int counted = 0;
  int differ = 0;
  const std::vector<uint8_t> hidden = masks.Squares({kThumbnailSize});
  for (size_t i = 0; i < hidden.size(); ++i) {
    if (hidden[i] != 0) continue;
    ++counted;
    if (std::abs(a[i] - b[i]) > 3 + a[i] / 16) ++differ;
  }
  return counted == 0 ? 1 : static_cast<double>(differ) / counted;
}

float Likeness(const Thumbnail& a, const Thumbnail& b, const Region& left_out) {
  const LogThumbnail first = Relief(a, left_out);
  const LogThumbnail second = Relief(b, left_out);
  float best = 0;
  for (int down = -1; down <= 1; ++down) {
    for (int right = -3; right <= 3; ++right)
      best = std::max(best, Correlation(first, second, right, down));
  }
  return best;
}

}  // namespace glitchwatch
