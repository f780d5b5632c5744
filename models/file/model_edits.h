#ifndef GLITCHWATCH_MODELS_FILE_MODEL_EDITS_H_
#define GLITCHWATCH_MODELS_FILE_MODEL_EDITS_H_

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "models/model.h"

namespace glitchwatch {

// Changes to a model file that leave its weights as they are.

// The caller holds an EditLock on `path` from before the model was loaded.
absl::Status SaveEditedModel(Model model, const std::filesystem::path& path);

// A few characters that stay the same whatever else is added or removed.
std::string ExcuseId(const Excuse& excuse);

// As an excuse's source: the recording's file name and the time in it.
std::string MomentName(const std::filesystem::path& recording, double time);

// One line for each habit and each excuse, which starts with its id. A habit's is its inspector.
std::vector<std::string> ListExcuses(const Allowances& allowances);

// Removes none unless the model has them all.
absl::Status RemoveExcuses(const std::filesystem::path& path, std::span<const std::string> ids);

// Moves the model's pictures into its file, or out of it.
absl::Status SharePictures(const std::filesystem::path& path, bool share);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_FILE_MODEL_EDITS_H_
