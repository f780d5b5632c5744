#include "models/appearance/colour_network.h"

#include "ATen/TensorOperators.h"
#include "ATen/ops/adaptive_avg_pool2d.h"
#include "models/backends/torch/colour_loss.h"
#include "models/networks/colour/colour_description.h"

namespace glitchwatch {

ColourNetwork::ColourNetwork(const Appearance& appearance, const Arrays& weights,
                             const Compute& compute)
    : patches_(appearance.Patches()),
      network_(appearance.layers, ColourInputs(appearance.size),
               {kColourFeatures, kColourVerdicts, kColourHidden}, weights, compute,
               FeedForward::KernelsFor(compute)) {}

PatchReading ColourNetwork::Read(const Image& picture) const {
  const at::Tensor planes = ColourPlanesTensor(std::array{&picture})[0].permute({1, 2, 0});
  const std::vector<at::Tensor> maps = network_.Run(planes);
  const at::Tensor features = maps[0] * (maps[0].square().sum(1, true) + 1e-12).rsqrt();
  const at::Tensor parts = at::adaptive_avg_pool2d(
      features.view({1, patches_.height, patches_.width, kFeatureLength}).permute({0, 3, 1, 2}),
      {kKeyParts.height, kKeyParts.width});
  return {planes.to(features.device()), features, maps[1], maps[2],
          (parts.permute({0, 2, 3, 1}).flatten() * 127).round()};
}

}  // namespace glitchwatch
