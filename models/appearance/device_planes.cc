#include "models/appearance/device_planes.h"

#include "ATen/TensorOperators.h"
#include "ATen/ops/arange.h"
#include "ATen/ops/avg_pool2d.h"
#include "ATen/ops/cat.h"
#include "ATen/ops/constant_pad_nd.h"
#include "ATen/ops/pixel_unshuffle.h"
#include "ATen/ops/stack.h"
#include "ATen/ops/tensor.h"
#include "models/networks/colour/colour_planes.h"

namespace glitchwatch {
namespace {

at::Tensor LogLevels(const at::Tensor& bytes) {
  return (bytes.to(at::kFloat) + kDarkestLevel).log() - kMiddleLogLevel;
}

}  // namespace

DevicePlanes::DevicePlanes(const Model& model, at::Device device) {
  const auto [columns, rows] = InBlocks(model.appearance->size);
  const auto across = [](int blocks) { return (2 * at::arange(blocks) + 1) / blocks - 1; };
  places_ = at::stack({across(columns).expand({rows, -1}),
                       across(rows).unsqueeze(1).expand({-1, columns})})
                .unsqueeze(0)
                .to(device);
  const std::string& palette = model.appearance->palette;
  lacking_ = (at::tensor(std::vector<uint8_t>(palette.begin(), palette.end())) == 0)
                 .to(device, at::kFloat);
  counted_ = (at::tensor(model.IgnoredPatches()) == 0).to(device, at::kFloat);
}

at::Tensor DevicePlanes::Planes(const at::Tensor& gray, const at::Tensor& colours) const {
  const at::Tensor light = LogLevels(gray).unsqueeze(1);
  const at::Tensor blocks = at::pixel_unshuffle(light, kPlaneBlock);
  const at::Tensor mean = blocks.mean(1, true);
  const std::vector<at::Tensor> rgb = LogLevels(colours).permute({0, 3, 1, 2}).chunk(3, 1);
  const at::Tensor across = at::constant_pad_nd(light.diff(1, 3).abs(), {1, 0});
  const at::Tensor down = at::constant_pad_nd(light.diff(1, 2).abs(), {0, 0, 1, 0});
  const at::Tensor steps =
      at::avg_pool2d(at::cat({across, down, across.minimum(down)}, 1), kPlaneBlock);
  return at::cat({4 * (blocks - mean), mean, 2 * (rgb[0] - rgb[1]), 2 * rgb[2] - rgb[0] - rgb[1],
                  (steps + 0.01).log() + 3, places_.expand({gray.size(0), -1, -1, -1})},
                 1)
      .permute({0, 2, 3, 1})
      .contiguous();
}

at::Tensor DevicePlanes::NewColours(const at::Tensor& colours) const {
  const std::vector<at::Tensor> rgb = colours.to(at::kLong).div(16, "floor").unbind(3);
  const at::Tensor bins = (rgb[0] * 16 + rgb[1]) * 16 + rgb[2];
  return at::avg_pool2d(lacking_.take(bins), kPatchSide / kColourBlock).flatten(1) * counted_;
}

}  // namespace glitchwatch
