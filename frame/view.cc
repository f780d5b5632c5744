#include "frame/view.h"

#include <algorithm>
#include <cmath>

#include "frame/shrink.h"

namespace glitchwatch {
namespace {

using LogView = std::array<float, std::tuple_size_v<View>>;

// Each cell's logarithm, less its row's mean: nearly every view has a floor and a ceiling.
LogView Relief(const View& view) {
  LogView relief = {};
  for (size_t row = 0; row < view.size(); row += kViewSize.width) {
    float mean = 0;
    for (size_t i = row; i < row + kViewSize.width; ++i)
      mean += relief[i] = std::log(static_cast<float>(view[i]) + 16);
    for (size_t i = row; i < row + kViewSize.width; ++i) relief[i] -= mean / kViewSize.width;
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

bool SamePicture(const View& a, const View& b) {
  return std::ranges::equal(a, b, [](int p, int q) { return std::abs(p - q) <= 3 + p / 16; });
}

float Likeness(const View& a, const View& b) {
  const LogView first = Relief(a);
  const LogView second = Relief(b);
  float best = 0;
  for (int down = -1; down <= 1; ++down) {
    for (int right = -3; right <= 3; ++right)
      best = std::max(best, Correlation(first, second, right, down));
  }
  return best;
}

}  // namespace glitchwatch
