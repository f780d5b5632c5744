#include "models/networks/colour/colour_description.h"

#include "base/status.h"
#include "models/appearance/appearance.h"
#include "models/networks/colour/colour_planes.h"

namespace glitchwatch {

LayerList ColourDescription() {
  return {
      ConvBlock("colour.eighth", kColourPlanes, 32, 3, 2),
      ConvBlock("colour.patch", "colour.eighth", 64, 3, 2),
      ConvBlock("colour.local", "colour.patch", 64),
      {"colour.near", Op::kAdd, {"colour.patch", "colour.local"}},
      ConvBlock("colour.down", "colour.near", 64, 3, 2),
      ConvBlock("colour.wide", "colour.down", 64),
      {"colour.far", Op::kAdd, {"colour.down", "colour.wide"}},
      ConvBlock("colour.up", "colour.far", 64, 1),
      {"colour.context", Op::kUpsample, {"colour.up", "colour.near"}},
      {"colour.both", Op::kAdd, {"colour.near", "colour.context"}},
      ConvBlock("colour.merge", "colour.both", 64),
      {"colour.merged", Op::kAdd, {"colour.both", "colour.merge"}},
      ConvBlock(kColourHidden, "colour.merged", kHiddenWidth, 1),
      {.name = kColourFeatures, .inputs = {kColourHidden}, .width = kFeatureLength, .fp32 = true},
      {.name = kColourVerdicts,
       .inputs = {kColourHidden},
       .width = 1 + kAssetFaultCount,
       .fp32 = true,
       .first_bias = -2},
  };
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
