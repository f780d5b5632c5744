#ifndef GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_H_
#define GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "frame/image.h"
#include "models/appearance/feature.h"
#include "models/networks/description.h"

namespace glitchwatch {

inline constexpr int kMostViews = 8000;
inline constexpr int kDefaultViews = 1200;
inline constexpr int kLongestLookStep = 64;
inline constexpr double kUsualLooksASecond = 5;

// An Appearance's step, for frames that are `interval` seconds apart.
inline int LookStep(double looks_a_second, double interval) {
  return static_cast<int>(
      std::clamp<double>(std::round(1 / (looks_a_second * interval)), 1, kLongestLookStep));
}

// The made-up faults that the colour network learns from. docs/method.md describes each.
enum class AssetFault : uint8_t {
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
inline constexpr int kAssetFaultCount = static_cast<int>(AssetFault::kGone) + 1;

// A view is found by its key: the mean feature of each of 4x3 parts of the picture.
inline constexpr Size kKeyParts = {4, 3};
inline constexpr int kKeyLength = kKeyParts.width * kKeyParts.height * kFeatureLength;
// Patches are matched by their descriptors: the colour network's last hidden layer and the plain
// measures, whitened by how patches of clean play differ from their matches.
inline constexpr int kDescriptorLength = 128;
// Of light, hue, busyness and lost fixed detail.
inline constexpr int kPlainMeasures = 10;
// Those, and the colour network's own odds of a fault.
inline constexpr int kSummaryLength = kPlainMeasures + 1;

// What a model knows of how its game looks. The weights of the colour network and of the heads are
// among the model's, as are the arrays that memorise.h fits.
struct Appearance {
  Size size;     // In whole patches.
  int step = 1;  // Every `step`th scored frame is compared with the views, and any that is doubted.
  LayerList layers;
  std::string teacher;  // What its features were distilled from.

  std::string palette;  // See palette.h.

  // The clean views, each as unlike those before it as can be, in signed bytes.
  std::string keys;         // [views, kKeyLength]
  std::string descriptors;  // [views, patches, kDescriptorLength]
  std::string summaries;    // [views, patches, kSummaryLength]
  // Each as a JPEG file. Scoring needs none, and there are none if the model came without them.
  std::vector<std::string> pictures;

  // How much each head counts. The first is the one that glitchwatch ships.
  std::vector<float> head_shares = {1};
  // For each view, 1 if the spotter learned from its footage. Empty if there is no spotter.
  std::vector<uint8_t> spotted;

  size_t CountViews() const { return keys.size() / kKeyLength; }
  Size Patches() const { return {size.width / kPatchSide, size.height / kPatchSide}; }
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_H_
