#include "models/file/appearance_json.h"

#include <algorithm>

#include "base/keys/sha256.h"
#include "base/status.h"
#include "models/appearance/palette.h"
#include "models/file/layers_json.h"
#include "models/networks/colour/colour_description.h"

namespace glitchwatch {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Region, left, top, right, bottom)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Landmark, direction, threshold, usual_place, allowed_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Whitening, mean, rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SteadyLevels, fault, novelty, chance, place, familiar)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fixture, patch, direction, level)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Norms, steps, whitening, level, known_layout, strange_layout,
                                   fixtures)

namespace {

constexpr const char* kPaletteArray = "appearance.palette";
constexpr const char* kFeaturesArray = "appearance.features";
constexpr const char* kPicturesArray = "appearance.pictures";
constexpr const char* kTraitsArray = "appearance.traits";

std::string BulkChecksum(ByteArrays& bulk) {
  return Sha256(Sha256(bulk[kFeaturesArray]) + Sha256(bulk[kPaletteArray]) +
                Sha256(bulk[kPicturesArray]) +
                (bulk.contains(kTraitsArray) ? Sha256(bulk[kTraitsArray]) : ""));
}

bool AreWhole(const Norms& norms, const Appearance& appearance) {
  const size_t views = norms.view_traits.size() / kZoneCount / kTraitCount;
  return views > 0 && views <= appearance.CountViews() && norms.whitening.size() == kTraitCount &&
         norms.level > 0 && norms.fixtures.size() <= kMostFixtures &&
         std::ranges::all_of(norms.fixtures, [&](const Fixture& fixture) {
           return static_cast<size_t>(fixture.patch) < appearance.Patches().Area() &&
                  fixture.level > 0;
         });
}

bool IsWhole(const Appearance& appearance) {
  const auto in_patches = [](int side) {
    return side >= kPatchSide && side <= 1024 && side % kPatchSide == 0;
  };
  const auto placed = [](const Landmark& landmark) {
    const auto [left, top, right, bottom] = landmark.usual_place;
    return 0 <= left && left < right && right <= 1 && 0 <= top && top < bottom && bottom <= 1;
  };
  const size_t views = appearance.CountViews();
  return in_patches(appearance.size.width) && in_patches(appearance.size.height) &&
         appearance.step >= 1 && appearance.step <= 64 && views > 0 && views <= kMostViews &&
         (appearance.pictures.empty() || appearance.pictures.size() == views) &&
         appearance.features.size() == views * appearance.Patches().Area() * kFeatureLength &&
         appearance.palette.size() == kPaletteBytes &&
         appearance.landmarks.size() <= kMostLandmarks &&
         std::ranges::all_of(appearance.landmarks, placed) &&
         (!appearance.norms.has_value() || AreWhole(*appearance.norms, appearance));
}

}  // namespace

nlohmann::json EncodeAppearance(const Appearance& appearance, bool with_pictures,
                                ByteArrays& bulk) {
  bulk[kPaletteArray] = appearance.palette;
  bulk[kFeaturesArray] = appearance.features;
  std::vector<size_t> lengths;
  for (const std::string& picture : appearance.pictures) {
    if (!with_pictures) break;
    bulk[kPicturesArray] += picture;
    lengths.push_back(picture.size());
  }
  if (appearance.norms.has_value()) bulk[kTraitsArray] = appearance.norms->view_traits;
  nlohmann::json json = {{"width", appearance.size.width},
                         {"height", appearance.size.height},
                         {"step", appearance.step},
                         {"layers", LayersToJson(appearance.layers)},
                         {"teacher", appearance.teacher},
                         {"picture_bytes", lengths},
                         {"landmarks_shown", appearance.landmarks_shown},
                         {"whitening", appearance.whitening},
                         {"landmarks", appearance.landmarks},
                         {"levels", appearance.levels},
                         {"checksum", BulkChecksum(bulk)}};
  if (appearance.norms.has_value()) json["norms"] = *appearance.norms;
  return json;
}

absl::StatusOr<Appearance> DecodeAppearance(const nlohmann::json& json, ByteArrays bulk) {
  absl::Status damaged =
      absl::DataLossError("its memory of the game's look is damaged; copy the file again");
  if (json.at("checksum") != BulkChecksum(bulk)) return damaged;
  Appearance appearance = {.size = {json.at("width"), json.at("height")},
                           .step = json.at("step"),
                           .teacher = json.at("teacher"),
                           .palette = std::move(bulk[kPaletteArray]),
                           .landmarks_shown = json.at("landmarks_shown"),
                           .features = std::move(bulk[kFeaturesArray]),
                           .whitening = json.at("whitening"),
                           .landmarks = json.at("landmarks"),
                           .levels = json.at("levels")};
  if (json.contains("norms"))
    appearance.norms.emplace(json.at("norms").get<Norms>()).view_traits =
        std::move(bulk[kTraitsArray]);
  std::string_view pictures = bulk[kPicturesArray];
  for (const size_t length : json.at("picture_bytes")) {
    if (length > pictures.size()) return damaged;
    appearance.pictures.emplace_back(pictures.substr(0, length));
    pictures.remove_prefix(length);
  }
  if (!IsWhole(appearance)) return damaged;
  GW_ASSIGN_OR_RETURN(appearance.layers, LayersFromJson(json.at("layers")));
  GW_RETURN_IF_ERROR(CheckColourLayers(appearance.layers, appearance.size).status());
  return appearance;
}

}  // namespace glitchwatch
