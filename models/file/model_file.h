#ifndef GLITCHWATCH_MODELS_FILE_MODEL_FILE_H_
#define GLITCHWATCH_MODELS_FILE_MODEL_FILE_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "models/model.h"

namespace glitchwatch {

// docs/formats.md describes the file.
inline constexpr uint64_t kLargestModelBytes = uint64_t{256} << 20;

std::string EncodeModel(const Model& model);
absl::StatusOr<Model> DecodeModel(std::string_view bytes);

// These two also write and read the file of its pictures, where those are kept apart.
absl::Status SaveModel(const Model& model, const std::filesystem::path& path);
// The model is named after the file, without its extension.
absl::StatusOr<Model> LoadModel(const std::filesystem::path& path);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_FILE_MODEL_FILE_H_
