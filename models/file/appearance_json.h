#ifndef GLITCHWATCH_MODELS_FILE_APPEARANCE_JSON_H_
#define GLITCHWATCH_MODELS_FILE_APPEARANCE_JSON_H_

#include "absl/status/statusor.h"
#include "models/appearance/appearance.h"
#include "models/file/safetensors.h"
#include "nlohmann/json.hpp"

namespace glitchwatch {

// An Appearance in a model file: its bulk in arrays of bytes, and the rest in JSON.

nlohmann::json EncodeAppearance(const Appearance& appearance, bool with_pictures, ByteArrays& bulk);

// Throws as nlohmann::json does.
absl::StatusOr<Appearance> DecodeAppearance(const nlohmann::json& json, ByteArrays bulk);

// Of format 2, whose views had other descriptors. The result has their pictures, and no views yet.
absl::StatusOr<Appearance> DecodeAppearanceOfFormat2(const nlohmann::json& json, ByteArrays bulk);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_FILE_APPEARANCE_JSON_H_
