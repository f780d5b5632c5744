#ifndef GLITCHWATCH_MODELS_BACKENDS_TORCH_COLOUR_LOSS_H_
#define GLITCHWATCH_MODELS_BACKENDS_TORCH_COLOUR_LOSS_H_

#include <span>

#include "models/backends/torch/network.h"
#include "models/backends/torch/torch_walker.h"
#include "models/networks/example.h"

namespace glitchwatch {

// The colour network while it learns. It throws, as LibTorch does.
class ColourLoss {
 public:
  ColourLoss(const Appearance& appearance, Parameters& parameters);

  Trial operator()(std::span<const ColourExample> examples) const;

 private:
  const TorchWalker walker_;
  const at::Device device_;
};

// The same of the spotter, which needs only each example's picture and marks.
class SpotterLoss {
 public:
  SpotterLoss(const Appearance& appearance, Parameters& parameters);

  at::Tensor operator()(std::span<const ColourExample> examples) const;

 private:
  const TorchWalker walker_;
  const at::Device device_;
};

// RGB pictures of one size, to [pictures, kColourPlaneCount, height / 4, width / 4].
at::Tensor ColourPlanesTensor(std::span<const Image* const> pictures);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_TORCH_COLOUR_LOSS_H_
