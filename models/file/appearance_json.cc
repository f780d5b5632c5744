#include "models/file/appearance_json.h"

#include <algorithm>
#include <array>

#include "base/keys/sha256.h"
#include "base/status.h"
#include "models/appearance/heads.h"
#include "models/appearance/palette.h"
#include "models/file/layers_json.h"
#include "models/networks/colour/colour_description.h"

namespace glitchwatch {
namespace {

constexpr const char* kPaletteArray = "appearance.palette";
constexpr const char* kPicturesArray = "appearance.pictures";
constexpr const char* kKeysArray = "appearance.keys";
constexpr const char* kDescriptorsArray = "appearance.descriptors";
constexpr const char* kSummariesArray = "appearance.summaries";
constexpr std::array kBulkArrays = {kPaletteArray, kPicturesArray, kKeysArray, kDescriptorsArray,
                                    kSummariesArray};

absl::Status DamagedLook() {
  return absl::DataLossError("its memory of the game's look is damaged; copy the file again");
}

std::string BulkChecksum(std::span<const char* const> names, ByteArrays& bulk) {
  std::string digests;
  for (const char* name : names) digests += Sha256(bulk[name]);
  return Sha256(digests);
}

// All but the views' own arrays.
absl::StatusOr<Appearance> DecodeWhatEveryFormatHas(const nlohmann::json& json, ByteArrays& bulk) {
  Appearance appearance = {.size = {json.at("width"), json.at("height")},
                           .step = json.at("step"),
                           .teacher = json.at("teacher"),
                           .palette = std::move(bulk[kPaletteArray])};
  std::string_view pictures = bulk[kPicturesArray];
  for (const size_t length : json.at("picture_bytes")) {
    if (length > pictures.size()) return DamagedLook();
    appearance.pictures.emplace_back(pictures.substr(0, length));
    pictures.remove_prefix(length);
  }
  const auto in_patches = [](int side) {
    return side >= kPatchSide && side <= 1024 && side % kPatchSide == 0;
  };
  if (!in_patches(appearance.size.width) || !in_patches(appearance.size.height) ||
      appearance.step < 1 || appearance.step > kLongestLookStep ||
      appearance.pictures.size() > kMostViews || appearance.palette.size() != kPaletteBytes)
    return DamagedLook();
  GW_ASSIGN_OR_RETURN(appearance.layers, LayersFromJson(json.at("layers")));
  GW_RETURN_IF_ERROR(CheckColourLayers(appearance.layers, appearance.size).status());
  return appearance;
}

bool HasWholeViews(const Appearance& appearance) {
  const size_t views = appearance.CountViews();
  const size_t patches = views * appearance.Patches().Area();
  return views > 0 && views <= kMostViews && appearance.keys.size() == views * kKeyLength &&
         appearance.descriptors.size() == patches * kDescriptorLength &&
         appearance.summaries.size() == patches * kSummaryLength &&
         (appearance.pictures.empty() || appearance.pictures.size() == views) &&
         (appearance.spotted.empty() || appearance.spotted.size() == views) &&
         !appearance.head_shares.empty() && appearance.head_shares.size() <= kMostHeads;
}

}  // namespace

nlohmann::json EncodeAppearance(const Appearance& appearance, bool with_pictures,
                                ByteArrays& bulk) {
  bulk[kPaletteArray] = appearance.palette;
  bulk[kKeysArray] = appearance.keys;
  bulk[kDescriptorsArray] = appearance.descriptors;
  bulk[kSummariesArray] = appearance.summaries;
  std::vector<size_t> lengths;
  for (const std::string& picture : appearance.pictures) {
    if (!with_pictures) break;
    bulk[kPicturesArray] += picture;
    lengths.push_back(picture.size());
  }
  return {{"width", appearance.size.width},
          {"height", appearance.size.height},
          {"step", appearance.step},
          {"layers", LayersToJson(appearance.layers)},
          {"teacher", appearance.teacher},
          {"picture_bytes", lengths},
          {"head_shares", appearance.head_shares},
          {"head_layers", LayersToJson(HeadDescription(0))},
          {"spotted", appearance.spotted},
          {"spotter_layers", LayersToJson(SpotterDescription())},
          {"checksum", BulkChecksum(kBulkArrays, bulk)}};
}

absl::StatusOr<Appearance> DecodeAppearance(const nlohmann::json& json, ByteArrays bulk) {
  if (json.at("checksum") != BulkChecksum(kBulkArrays, bulk)) return DamagedLook();
  GW_ASSIGN_OR_RETURN(Appearance appearance, DecodeWhatEveryFormatHas(json, bulk));
  appearance.keys = std::move(bulk[kKeysArray]);
  appearance.descriptors = std::move(bulk[kDescriptorsArray]);
  appearance.summaries = std::move(bulk[kSummariesArray]);
  json.at("head_shares").get_to(appearance.head_shares);
  appearance.spotted = json.value("spotted", appearance.spotted);
  if (!HasWholeViews(appearance)) return DamagedLook();
  return appearance;
}

absl::StatusOr<Appearance> DecodeAppearanceOfFormat2(const nlohmann::json& json, ByteArrays bulk) {
  std::vector names = {"appearance.features", kPaletteArray, kPicturesArray};
  if (bulk.contains("appearance.traits")) names.push_back("appearance.traits");
  if (json.at("checksum") != BulkChecksum(names, bulk) || json.at("picture_bytes").empty())
    return DamagedLook();
  return DecodeWhatEveryFormatHas(json, bulk);
}

}  // namespace glitchwatch
