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

LayerList ColourDescription();

MapShapes ColourInputs(Size picture);

// Fails unless the layers yield all three for each patch of such a picture.
absl::StatusOr<NetworkShapes> CheckColourLayers(const LayerList& layers, Size picture);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_NETWORKS_COLOUR_COLOUR_DESCRIPTION_H_
