#ifndef GLITCHWATCH_MODELS_APPEARANCE_FEATURE_H_
#define GLITCHWATCH_MODELS_APPEARANCE_FEATURE_H_

#include <array>

namespace glitchwatch {

// The colour network describes each square of this side by a unit vector of this length.
inline constexpr int kPatchSide = 16;
inline constexpr int kFeatureLength = 32;
using Feature = std::array<float, kFeatureLength>;

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_FEATURE_H_
