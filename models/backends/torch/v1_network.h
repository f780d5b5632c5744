#ifndef GLITCHWATCH_MODELS_BACKENDS_TORCH_V1_NETWORK_H_
#define GLITCHWATCH_MODELS_BACKENDS_TORCH_V1_NETWORK_H_

#include "models/backends/torch/network.h"

namespace glitchwatch {

// A small autoencoder with a head that marks each 8x8 cell as faulty or not. See docs/method.md.
std::unique_ptr<Network> MakeV1Network(const ModelSpec& spec, Parameters& parameters);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_TORCH_V1_NETWORK_H_
