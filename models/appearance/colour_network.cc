#include "models/appearance/colour_network.h"

#include "ATen/TensorOperators.h"
#include "ATen/ops/adaptive_avg_pool2d.h"
#include "ATen/ops/empty.h"
#include "models/networks/colour/colour_description.h"
#include "models/networks/colour/colour_planes.h"

namespace glitchwatch {

ColourNetwork::ColourNetwork(const Appearance& appearance, const Arrays& weights,
                             const Compute& compute)
    : patches_(appearance.Patches()),
      network_(appearance.layers, ColourInputs(appearance.size),
               {kColourFeatures, kColourVerdicts, kColourHidden}, weights, compute,
               FeedForward::KernelsFor(compute)) {}

at::Tensor PlanesOf(const SplitPicture& picture) {
  const auto [columns, rows] = picture.colours.size;
  const at::Tensor planes = at::empty({1, rows, columns, kColourPlaneCount});
  WriteColourPlanes(picture, planes.mutable_data_ptr<float>(), planes.stride(1));
  return planes;
}

PatchReading ColourNetwork::Read(const Image& picture) const {
  return Read(PlanesOf(SplitPicture::Of(picture.View())));
}

PatchReading ColourNetwork::Read(const at::Tensor& planes) const {
  const std::vector<at::Tensor> maps = network_.Run(planes);
  const at::Tensor features = maps[0] * (maps[0].square().sum(2, true) + 1e-12).rsqrt();
  const at::Tensor parts = at::adaptive_avg_pool2d(
      features.unflatten(1, {patches_.height, patches_.width}).permute({0, 3, 1, 2}),
      {kKeyParts.height, kKeyParts.width});
  return {planes.to(features.device()), features, maps[1], maps[2],
          (parts.permute({0, 2, 3, 1}).flatten(1) * 127).round()};
}

}  // namespace glitchwatch
