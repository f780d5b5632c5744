#ifndef GLITCHWATCH_MODELS_BACKENDS_CUDA_MIRROR_H_
#define GLITCHWATCH_MODELS_BACKENDS_CUDA_MIRROR_H_

#include "ATen/core/Tensor.h"
#include "ATen/ops/empty.h"
#include "ATen/ops/zeros.h"

namespace glitchwatch {

// The same values in pinned memory and on the device, with one row for each of a batch.
struct Mirror {
  at::Tensor host;
  at::Tensor device;

  static Mirror Of(at::IntArrayRef shape, at::ScalarType type, at::Device place) {
    return {at::empty(shape, at::TensorOptions(type).pinned_memory(place.is_cuda())),
            at::zeros(shape, at::TensorOptions(type).device(place))};
  }

  // Both only queue the copy.
  void Upload(int64_t rows) const {
    device.narrow(0, 0, rows).copy_(host.narrow(0, 0, rows), /*non_blocking=*/true);
  }
  void Download(int64_t rows) const {
    host.narrow(0, 0, rows).copy_(device.narrow(0, 0, rows), /*non_blocking=*/true);
  }
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_CUDA_MIRROR_H_
