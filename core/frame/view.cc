#include "frame/view.h"

#include <algorithm>
#include <cmath>

#include "frame/shrink.h"

namespace glitchwatch {
namespace {

using LogView = std::array<float, std::tuple_size_v<View>>;

bool Touches(const Region& region, int x, int y) {
  return x + 1 > region.left * kViewSize.width && x < region.right * kViewSize.width &&
         y + 1 > region.top * kViewSize.height && y < region.bottom * kViewSize.height;
}

// Each cell's logarithm, less its row's mean: nearly every view has a floor and a ceiling.
LogView Relief(const View& view, const Region& left_out) {
  LogView relief = {};
  for (int y = 0; y < kViewSize.height; ++y) {
    const auto counts = [&](int x) { return !Touches(left_out, x, y); };
    const size_t row = static_cast<size_t>(y) * kViewSize.width;
    float sum = 0;
    float count = 0;
    for (int x = 0; x < kViewSize.width; ++x) {
      if (!counts(x)) continue;
      sum += relief[row + x] = std::log(static_cast<float>(view[row + x]) + 16);
      ++count;
    }
    for (int x = 0; x < kViewSize.width; ++x) relief[row + x] -= counts(x) ? sum / count : 0;
  }
  return relief;
}

float Correlation(const LogView& a, const LogView& b, int right, int down) {
  constexpr float kFlat = 0.05F;  // Keeps noise in a flat view from correlating.
  float both = 0;
  float first = kFlat;
  float second = kFlat;
  for (int y = std::max(0, -down); y < kViewSize.height - std::max(0, down); ++y) {
    for (int x = std::max(0, -right); x < kViewSize.width - std::max(0, right); ++x) {
      const float p = a[y * kViewSize.width + x];
      const float q = b[(y + down) * kViewSize.width + x + right];
      both += p * q;
      first += p * p;
      second += q * q;
    }
  }
  return both / std::sqrt(first * second);
}

}  // namespace

View MakeView(const ImageView& image) {
  View view = {};
  std::ranges::copy(Shrink(image, kViewSize, 1).pixels, view.begin());
  return view;
}

double ShareThatDiffers(const View& a, const View& b, std::span<const Region> masks) {
  int counted = 0;
  int differ = 0;
  for (int y = 0, i = 0; y < kViewSize.height; ++y) {
    for (int x = 0; x < kViewSize.width; ++x, ++i) {
      if (std::ranges::any_of(masks, [&](const Region& mask) { return Touches(mask, x, y); }))
        continue;
      ++counted;
      if (std::abs(a[i] - b[i]) > 3 + a[i] / 16) ++differ;
    }
  }
  return counted == 0 ? 1 : static_cast<double>(differ) / counted;
}

float Likeness(const View& a, const View& b, const Region& left_out) {
  const LogView first = Relief(a, left_out);
  const LogView second = Relief(b, left_out);
  float best = 0;
  for (int down = -1; down <= 1; ++down) {
    for (int right = -3; right <= 3; ++right)
      best = std::max(best, Correlation(first, second, right, down));
  }
  return best;
}

}  // namespace glitchwatch
