#ifndef GLITCHWATCH_MODELS_FILE_FORMAT_2_H_
#define GLITCHWATCH_MODELS_FILE_FORMAT_2_H_

#include "absl/status/status.h"
#include "models/model.h"

namespace glitchwatch {

// Gives a model of format 2 the comparator, in place of the rules that its release had. Its views
// are described again from their pictures, which takes a few seconds. The model comes with its
// weights, both calibrations' peaks and the gray one's scales, and DecodeAppearanceOfFormat2.
absl::Status GiveComparator(Model& model);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_FILE_FORMAT_2_H_
