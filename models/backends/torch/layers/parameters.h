#ifndef GLITCHWATCH_MODELS_BACKENDS_TORCH_LAYERS_PARAMETERS_H_
#define GLITCHWATCH_MODELS_BACKENDS_TORCH_LAYERS_PARAMETERS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "ATen/core/Tensor.h"
#include "base/random.h"
#include "models/arrays.h"
#include "models/compute.h"

namespace glitchwatch {

at::Tensor ToTensor(const Array& array);
Array ToArray(const at::Tensor& tensor);
at::Device DeviceOf(const Compute& compute);

// The named tensors of one network, which its layers ask for as they are built. Like the rest of
// LibTorch, and unlike the rest of glitchwatch, this throws.
class Parameters {
 public:
  // How a tensor starts: `value`, plus noise that is uniform within `spread` of 0.
  struct Start {
    float value = 0;
    float spread = 0;
  };

  // Tensors that `stored` lacks are drawn from `seed`.
  static Parameters ForTraining(const Arrays& stored, uint64_t seed, const Compute& compute);
  // Asking for a tensor that `stored` lacks is an error.
  static Parameters ForScoring(const Arrays& stored, const Compute& compute);

  // A tensor that the optimizer changes. Always fp32; a layer casts it as it needs.
  at::Tensor Weight(const std::string& name, at::IntArrayRef shape, Start start);
  // A tensor that a layer updates by itself while training.
  at::Tensor Statistic(const std::string& name, at::IntArrayRef shape, Start start);

  // The same weights, with statistics of its own, for a second thread to train with.
  Parameters WithOwnStatistics() const;

  bool training() const { return training_; }
  at::Device device() const { return device_; }
  // The type of activations.
  at::ScalarType type() const { return type_; }
  const std::map<std::string, at::Tensor>& weights() const { return weights_; }
  Arrays Export() const;

 private:
  Parameters(Arrays stored, bool training, uint64_t seed, const Compute& compute);
  at::Tensor Take(const std::string& name, at::IntArrayRef shape, Start start);

  Arrays stored_;  // Those not asked for yet.
  bool training_;
  Random random_;
  at::Device device_;
  at::ScalarType type_;
  std::map<std::string, at::Tensor> weights_;
  std::map<std::string, at::Tensor> statistics_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_TORCH_LAYERS_PARAMETERS_H_
