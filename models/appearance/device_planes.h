#ifndef GLITCHWATCH_MODELS_APPEARANCE_DEVICE_PLANES_H_
#define GLITCHWATCH_MODELS_APPEARANCE_DEVICE_PLANES_H_

#include "ATen/core/Tensor.h"
#include "models/model.h"

namespace glitchwatch {

// What WriteColourPlanes and NewColours give, for a batch of split pictures that is on the device:
// bytes of [pictures, height, width] and of [pictures, height / 4, width / 4, 3]. It throws, as
// LibTorch does. Thread-safe.
class DevicePlanes {
 public:
  DevicePlanes(const Model& model, at::Device device);

  // [pictures, height / 4, width / 4, kColourPlaneCount]
  at::Tensor Planes(const at::Tensor& gray, const at::Tensor& colours) const;
  // [pictures, patches]
  at::Tensor NewColours(const at::Tensor& colours) const;

 private:
  at::Tensor places_;   // [1, 2, height / 4, width / 4]
  at::Tensor lacking_;  // [kPaletteBytes], 1 for a colour that the palette lacks.
  at::Tensor counted_;  // [patches], 0 under a mask.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_DEVICE_PLANES_H_
