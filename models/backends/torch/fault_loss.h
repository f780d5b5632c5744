#ifndef GLITCHWATCH_MODELS_BACKENDS_TORCH_FAULT_LOSS_H_
#define GLITCHWATCH_MODELS_BACKENDS_TORCH_FAULT_LOSS_H_

#include "ATen/core/Tensor.h"

namespace glitchwatch {

// The mean cross-entropy of log-odds against truths, each by its weight.
at::Tensor Entropy(const at::Tensor& odds, const at::Tensor& yes, const at::Tensor& weights);

// Of the log-odds that evidence is made from, against each patch's Mark. Both are
// [pictures, patches].
at::Tensor FaultLoss(const at::Tensor& odds, const at::Tensor& marks);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_TORCH_FAULT_LOSS_H_
