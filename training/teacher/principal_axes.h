#ifndef GLITCHWATCH_TRAINING_TEACHER_PRINCIPAL_AXES_H_
#define GLITCHWATCH_TRAINING_TEACHER_PRINCIPAL_AXES_H_

#include <span>

#include "models/appearance/appearance.h"
#include "models/arrays.h"

namespace glitchwatch {

// These throw, as LibTorch does.

// From a teacher's descriptions to features: [length + 1, kFeatureLength], the directions in which
// `descriptions` vary most, and last an offset that takes their mean away.
Array FitProjection(std::span<const Array> descriptions);

// One feature for each patch of each picture.
std::vector<Feature> Project(const Array& descriptions, const Array& projection);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_TEACHER_PRINCIPAL_AXES_H_
