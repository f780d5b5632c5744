#include "models/backends/torch/layers/parameters.h"

#include <stdexcept>
#include <utility>

#include "ATen/ops/tensor.h"
#include "c10/util/accumulate.h"

namespace glitchwatch {
namespace {

at::ScalarType ActivationType(Precision precision) {
  if (precision == Precision::kFp32 || precision == Precision::kInt8) return at::kFloat;
  return precision == Precision::kFp16 ? at::kHalf : at::kBFloat16;
}

}  // namespace

at::Tensor ToTensor(const Array& array) {
  return at::tensor(at::ArrayRef<float>(array.values)).reshape(array.shape);
}

Array ToArray(const at::Tensor& tensor) {
  const at::Tensor plain = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
  const float* values = plain.const_data_ptr<float>();
  return {plain.sizes().vec(), {values, values + plain.numel()}};
}

at::Device DeviceOf(const Compute& compute) {
  if (!compute.cuda_device.has_value()) return at::kCPU;
  return {at::kCUDA, static_cast<at::DeviceIndex>(*compute.cuda_device)};
}

Parameters::Parameters(Arrays stored, bool training, uint64_t seed, const Compute& compute)
    : stored_(std::move(stored)),
      training_(training),
      random_(seed),
      device_(DeviceOf(compute)),
      type_(ActivationType(compute.precision)) {}

Parameters Parameters::ForTraining(const Arrays& stored, uint64_t seed, const Compute& compute) {
  return {stored, true, seed, compute.ForTraining()};
}

Parameters Parameters::ForScoring(const Arrays& stored, const Compute& compute) {
  return {stored, false, 0, compute};
}

at::Tensor Parameters::Take(const std::string& name, at::IntArrayRef shape, Start start) {
  Array array;
  if (auto stored = stored_.extract(name)) {
    array = std::move(stored.mapped());
  } else if (training_) {
    array = {shape.vec(), std::vector<float>(c10::multiply_integers(shape))};
    for (float& value : array.values) value = start.value + random_.Signed(start.spread);
  }
  if (array.shape != shape.vec()) {
    throw std::runtime_error("the model's weights do not fit its network, at " + name);
  }
  return ToTensor(array).to(device_);
}

at::Tensor Parameters::Weight(const std::string& name, at::IntArrayRef shape, Start start) {
  if (!weights_.contains(name)) {
    weights_.emplace(name, Take(name, shape, start).detach().requires_grad_(training_));
  }
  return weights_.at(name);
}

at::Tensor Parameters::Statistic(const std::string& name, at::IntArrayRef shape, Start start) {
  if (!statistics_.contains(name)) statistics_.emplace(name, Take(name, shape, start));
  return statistics_.at(name);
}

Parameters Parameters::WithOwnStatistics() const {
  Parameters copy = *this;
  for (auto& [name, tensor] : copy.statistics_) tensor = tensor.clone();
  return copy;
}

Arrays Parameters::Export() const {
  Arrays arrays;
  for (const auto* tensors : {&weights_, &statistics_}) {
    for (const auto& [name, tensor] : *tensors) arrays[name] = ToArray(tensor);
  }
  return arrays;
}

}  // namespace glitchwatch
