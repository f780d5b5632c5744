#ifndef GLITCHWATCH_MODELS_SAFETENSORS_H_
#define GLITCHWATCH_MODELS_SAFETENSORS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "models/arrays.h"

namespace glitchwatch {

// The safetensors container, for 32-bit floats and one text under the metadata key "glitchwatch".

std::string EncodeSafetensors(std::string_view metadata, const Arrays& arrays);

// The metadata alone, so that a caller can check a version before trusting the rest.
absl::StatusOr<std::string> DecodeSafetensorsMetadata(std::string_view bytes);
absl::StatusOr<Arrays> DecodeSafetensorsArrays(std::string_view bytes);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SAFETENSORS_H_
