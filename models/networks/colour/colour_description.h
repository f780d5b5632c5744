#ifndef GLITCHWATCH_MODELS_NETWORKS_COLOUR_COLOUR_DESCRIPTION_H_
#define GLITCHWATCH_MODELS_NETWORKS_COLOUR_COLOUR_DESCRIPTION_H_

#include "absl/status/statusor.h"
#include "frame/image.h"
#include "models/networks/description.h"

namespace glitchwatch {

// The colour network looks at one picture. For each patch it yields a feature, and verdicts: the
// log-odds of a fault, then a logit for each AssetFault. The names of its layers have one prefix.
inline constexpr const char* kColourPrefix = "colour.";
inline constexpr const char* kColourPlanes = "colour.planes";
inline constexpr const char* kColourHidden = "colour.head";  // What both are made from.
inline constexpr const char* kColourFeatures = "colour.features";
inline constexpr const char* kColourVerdicts = "colour.verdicts";

inline constexpr int kHiddenWidth = 128;

// The spotter is fed the same planes. It learns from the faults that `mutate` made in the game, and
// yields the log-odds of one for each patch.
inline constexpr const char* kSpotterPrefix = "spotter.";
inline constexpr const char* kSpotterFaults = "spotter.faults";
// About what its lessons give a patch that it has not looked at.
inline constexpr float kSpotterPriorLogOdds = -2;

LayerList ColourDescription();
LayerList SpotterDescription();

MapShapes ColourInputs(Size picture);

// Fails unless the layers yield all three for each patch of such a picture.
absl::StatusOr<NetworkShapes> CheckColourLayers(const LayerList& layers, Size picture);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_NETWORKS_COLOUR_COLOUR_DESCRIPTION_H_
