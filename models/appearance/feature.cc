#include "models/appearance/feature.h"

#include <cmath>
#include <cstddef>

namespace glitchwatch {

float Dot(const Feature& a, const Feature& b) {
  std::array<float, 8> sums = {};  // Apart, so that they can be one vector.
  for (size_t i = 0; i < a.size(); i += sums.size()) {
    for (size_t j = 0; j < sums.size(); ++j) sums[j] += a[i + j] * b[i + j];
  }
  return ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

Feature UnitLength(Feature feature) {
  const float scale = 1 / std::sqrt(Dot(feature, feature) + 1e-12F);
  for (float& value : feature) value *= scale;
  return feature;
}

Feature Whitened(const Feature& feature, const Whitening& whitening) {
  Feature sum = {};
  for (size_t i = 0; i < feature.size(); ++i) {
    const float centred = feature[i] - whitening.mean[i];
    for (size_t j = 0; j < sum.size(); ++j) sum[j] += centred * whitening.rows[i][j];
  }
  return UnitLength(sum);
}

}  // namespace glitchwatch
