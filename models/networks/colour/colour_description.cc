#include "models/networks/colour/colour_description.h"

#include <utility>

#include "base/status.h"
#include "models/appearance/appearance.h"
#include "models/networks/colour/colour_planes.h"

namespace glitchwatch {
namespace {

// From the planes to a hidden layer for each patch, which is named "head" after the prefix.
LayerList Trunk(const std::string& prefix) {
  LayerList layers = {
      ConvBlock("eighth", kColourPlanes, 32, 3, 2),
      ConvBlock("patch", "eighth", 64, 3, 2),
      ConvBlock("local", "patch", 64),
      {"near", Op::kAdd, {"patch", "local"}},
      ConvBlock("down", "near", 64, 3, 2),
      ConvBlock("wide", "down", 64),
      {"far", Op::kAdd, {"down", "wide"}},
      ConvBlock("up", "far", 64, 1),
      {"context", Op::kUpsample, {"up", "near"}},
      {"both", Op::kAdd, {"near", "context"}},
      ConvBlock("merge", "both", 64),
      {"merged", Op::kAdd, {"both", "merge"}},
      ConvBlock("head", "merged", kHiddenWidth, 1),
  };
  return WithPrefix(prefix, std::move(layers), kColourPlanes);
}

}  // namespace

LayerList ColourDescription() {
  LayerList layers = Trunk(kColourPrefix);
  layers.push_back(
      {.name = kColourFeatures, .inputs = {kColourHidden}, .width = kFeatureLength, .fp32 = true});
  layers.push_back({.name = kColourVerdicts,
                    .inputs = {kColourHidden},
                    .width = 1 + kAssetFaultCount,
                    .fp32 = true,
                    .first_bias = -2});
  return layers;
}

LayerList SpotterDescription() {
  LayerList layers = Trunk(kSpotterPrefix);
  layers.push_back({.name = kSpotterFaults,
                    .inputs = {layers.back().name},
                    .width = 1,
                    .fp32 = true,
                    .first_bias = kSpotterPriorLogOdds});
  return layers;
}

MapShapes ColourInputs(Size picture) {
  return {{kColourPlanes,
           {picture.height / kPlaneBlock, picture.width / kPlaneBlock, kColourPlaneCount}}};
}

absl::StatusOr<NetworkShapes> CheckColourLayers(const LayerList& layers, Size picture) {
  GW_ASSIGN_OR_RETURN(NetworkShapes shapes, InferShapes(layers, ColourInputs(picture)));
  for (const auto& [name, width] : {std::pair(kColourFeatures, kFeatureLength),
                                    {kColourVerdicts, 1 + kAssetFaultCount},
                                    {kColourHidden, kHiddenWidth}}) {
    const MapShape wanted = {picture.height / kPatchSide, picture.width / kPatchSide, width};
    if (!shapes.maps.contains(name) || shapes.maps.at(name) != wanted) {
      return absl::InvalidArgumentError(
          absl::StrCat("the layer '", name, "' must yield ", width, " values for each patch"));
    }
  }
  return shapes;
}

}  // namespace glitchwatch
