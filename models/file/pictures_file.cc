#include "models/file/pictures_file.h"

#include <utility>

#include "base/files/atomic_file.h"
#include "base/keys/sha256.h"
#include "base/status.h"
#include "models/file/safetensors.h"
#include "nlohmann/json.hpp"

namespace glitchwatch {
namespace {

constexpr int kPicturesFormat = 1;
constexpr const char* kFootageArray = "memory";

std::string ViewArray(size_t number) { return absl::StrCat("view.", number); }

}  // namespace

std::filesystem::path PicturesPath(const std::filesystem::path& model) {
  return FollowLinks(model).string() + ".pictures";
}

std::string EncodePictures(const Model& model) {
  ByteArrays arrays;
  if (!model.kept_footage.empty()) arrays[kFootageArray] = model.kept_footage;
  for (size_t i = 0; model.appearance != nullptr && i < model.appearance->pictures.size(); ++i)
    arrays[ViewArray(i)] = model.appearance->pictures[i];
  if (arrays.empty()) return "";
  const nlohmann::json about = {{"kind", "pictures"}, {"format", kPicturesFormat}};
  return EncodeSafetensors(about.dump(), {}, arrays);
}

void TakePictures(std::string_view bytes, Model& model) {
  ByteArrays arrays;
  if (Sha256(bytes) != model.absent_pictures || !DecodeSafetensorsArrays(bytes, &arrays).ok())
    return;
  model.absent_pictures.clear();
  model.kept_footage = std::move(arrays[kFootageArray]);
  if (model.appearance == nullptr) return;
  Appearance appearance = *model.appearance;
  appearance.pictures.resize(appearance.CountViews());
  for (size_t i = 0; i < appearance.CountViews(); ++i)
    appearance.pictures[i] = std::move(arrays[ViewArray(i)]);
  model.appearance = std::make_shared<Appearance>(std::move(appearance));
}

absl::Status CheckHasPictures(const Model& model, const std::filesystem::path& path) {
  if (model.absent_pictures.empty()) return absl::OkStatus();
  return About(PicturesPath(path).string(),
               absl::NotFoundError("is missing, damaged or of another model. Copy the file that "
                                   "train wrote beside the model, or train afresh on all footage"));
}

}  // namespace glitchwatch
