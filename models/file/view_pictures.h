#ifndef GLITCHWATCH_MODELS_FILE_VIEW_PICTURES_H_
#define GLITCHWATCH_MODELS_FILE_VIEW_PICTURES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "models/appearance/appearance.h"

namespace glitchwatch {

// The pictures of a model's views, in RGB. Empty if it has none.
absl::StatusOr<std::vector<Image>> ViewPictures(const Appearance& appearance);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_FILE_VIEW_PICTURES_H_
