#ifndef GLITCHWATCH_MODELS_BACKENDS_CUDA_DEVICE_READER_H_
#define GLITCHWATCH_MODELS_BACKENDS_CUDA_DEVICE_READER_H_

#include <memory>

#include "models/appearance/appearance_reader.h"
#include "models/model.h"

namespace glitchwatch {

// The palette, the colour network and the search of views, for a whole batch at once in LibTorch.
// Only bytes go up to the device. The device may be the CPU, for tests.
absl::StatusOr<std::unique_ptr<AppearanceReader>> MakeDeviceReader(const Model& model,
                                                                   const Compute& compute);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_CUDA_DEVICE_READER_H_
