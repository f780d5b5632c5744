#ifndef GLITCHWATCH_MODELS_FILE_PICTURES_FILE_H_
#define GLITCHWATCH_MODELS_FILE_PICTURES_FILE_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "models/model.h"

namespace glitchwatch {

// A model's pictures of its game, which are its clean views and its kept footage, lie in a file
// beside it. So the model can be given away without them. docs/formats.md describes the file.

std::filesystem::path PicturesPath(const std::filesystem::path& model);

// Empty if the model has no pictures.
std::string EncodePictures(const Model& model);

// Gives the model its pictures, if these are the bytes that it names.
void TakePictures(std::string_view bytes, Model& model);

// For work that cannot do without them. `path` is the model's.
absl::Status CheckHasPictures(const Model& model, const std::filesystem::path& path);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_FILE_PICTURES_FILE_H_
