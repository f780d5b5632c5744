#ifndef GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_H_
#define GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frame/result.h"
#include "models/appearance/norms.h"
#include "models/networks/description.h"

namespace glitchwatch {

inline constexpr int kMostViews = 8000;
inline constexpr size_t kMostLandmarks = 8;

// The made-up faults that the colour network learns from. docs/training.md describes each.
enum class Flaw : uint8_t {
  kFlat,
  kChecks,
  kGrain,
  kTint,
  kBlur,
  kScale,
  kMisplaced,
  kForeign,
  kWarp,
  kStripes,
  kBlend,
  kGone,
};
inline constexpr int kFlawCount = static_cast<int>(Flaw::kGone) + 1;

// Something that clean play nearly always shows, once: the player, or a part of the HUD.
struct Landmark {
  Feature direction = {};  // Among whitened features.
  float threshold = 0;     // A patch shows it when their cosine is above this.
  Region usual_place;
  double allowed_seconds = 0;  // It is missing once it has been expected in vain for this long.
};

// Levels that clean play does not stay above for long. Each is for a short and a long while.
struct SteadyLevels {
  std::array<float, 2> fault = {};
  std::array<float, 2> novelty = {};
  std::array<float, 2> chance = {};  // Of the fault chance's running mean.
  float place = 0;     // Of the place distance. Past it, the frame is of no place that is known.
  float familiar = 0;  // Of the novelty. Most clean frames are below it.
};

// What a model knows of how its game looks. The colour network's weights are among the model's.
struct Appearance {
  Size size;     // In whole patches.
  int step = 1;  // The network runs on every `step`th scored frame.
  LayerList layers;
  std::string teacher;  // What its features were distilled from.

  std::string palette;  // See palette.h.

  // Clean views: each one's picture as a JPEG file, which landmarks it shows as bits, and all their
  // features in 127ths, as [views, patches, kFeatureLength]. Scoring needs no pictures, and there
  // are none if the model came without them.
  std::vector<std::string> pictures;
  std::vector<uint8_t> landmarks_shown;
  std::string features;

  Whitening whitening;
  std::vector<Landmark> landmarks;
  SteadyLevels levels;
  std::optional<Norms> norms;  // Unless there was too little footage.

  size_t CountViews() const { return landmarks_shown.size(); }
  Size Patches() const { return {size.width / kPatchSide, size.height / kPatchSide}; }
};

// What a model's Appearance makes of one frame.
struct AppearanceScore {
  struct Sighting {
    const Landmark* landmark = nullptr;  // The scorer's.
    bool seen = false;
    bool expected = false;  // The nearest clean views show it.
    bool in_place = false;  // It is seen where it usually is.
  };

  // Log-odds that the most suspect patches are faulty, and the same of just two.
  float fault = 0;
  float small_fault = 0;
  float fault_chance = 0;  // The mean probability over a wider share of them.
  // The distance to the nearest clean views: of the oddest few patches, of the oddest tenth, and of
  // those that show no fault and match better than most.
  float novelty = 0;
  float wide_novelty = 0;
  float place_distance = 0;

  HeatMap fault_heat;
  HeatMap novelty_heat;
  std::array<float, kFlawCount> flaws = {};  // How likely each is, where `fault_heat` is hot.
  Feature hot_feature = {};                  // The mean there.
  int nearest_view = 0;
  std::vector<Sighting> sightings;
  std::optional<Departure> departure;
  SteadyLevels levels;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_H_
