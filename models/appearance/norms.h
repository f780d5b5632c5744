#ifndef GLITCHWATCH_MODELS_APPEARANCE_NORMS_H_
#define GLITCHWATCH_MODELS_APPEARANCE_NORMS_H_

#include <array>
#include <string>
#include <vector>

#include "frame/image.h"
#include "models/appearance/feature.h"

namespace glitchwatch {

// The colour network's last hidden layer. It holds what its features leave out, such as a
// texture's grain. It is summed up by its mean square in each of 6x4 zones of the picture.
inline constexpr int kTraitCount = 128;
using Traits = std::array<float, kTraitCount>;
inline constexpr Size kZones = {6, 4};
inline constexpr size_t kZoneCount = size_t{kZones.width} * kZones.height;

inline constexpr size_t kMostFixtures = 24;

// The part that a patch lies in, when the picture is cut into so many.
inline int PartOf(int patch, Size patches, Size parts) {
  return patch / patches.width * parts.height / patches.height * parts.width +
         patch % patches.width * parts.width / patches.width;
}

// A patch that looks much the same wherever the camera is, as those of a HUD do.
struct Fixture {
  int patch = 0;
  // Its whitened feature's product with this is 1 less when scenery takes its place.
  Feature direction = {};
  float level = 0;  // The mean loss of that product that makes an event.
};

// How clean play differs from the nearest views, so that a drift from them can be told.
struct Norms {
  // The root of each zone's traits in the first so many views, as [views, kZoneCount, kTraitCount]
  // bytes, and what a step of one is worth. An adapted model's earlier views come last and have
  // none.
  std::string view_traits;
  Traits steps = {};
  // One row for each trait. It makes the differences of clean play about 1 in each direction, and
  // those of another capture small.
  std::vector<Traits> whitening;
  float level = 0;  // The size of the drift that makes an event.
  // Of the mean layout distance: most clean play is below the first, and nearly all the second.
  float known_layout = 0;
  float strange_layout = 0;
  std::vector<Fixture> fixtures;
};

// How one frame differs from its nearest views.
struct Departure {
  const Norms* norms = nullptr;  // The scorer's.
  std::vector<int> views;
  Traits traits = {};
  std::vector<Traits> zones;  // What each adds to that.
  // 0 if the same things are in the same places, and 1 if the pictures are unrelated.
  float layout = 0;
  std::array<float, kMostFixtures> losses = {};  // One for each Fixture.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_NORMS_H_
