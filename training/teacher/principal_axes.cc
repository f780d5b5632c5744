#include "training/teacher/principal_axes.h"

#include <cstring>

#include "ATen/TensorOperators.h"
#include "ATen/ops/cat.h"
#include "ATen/ops/linalg_eigh.h"
#include "models/backends/torch/layers/parameters.h"

namespace glitchwatch {
namespace {

struct Axes {
  at::Tensor mean;        // [1, length]
  at::Tensor directions;  // [length, length], one in each column, the widest last
};

// Of [count, length].
Axes FindAxes(const at::Tensor& rows) {
  const at::Tensor mean = rows.mean(0, true);
  const at::Tensor centred = rows - mean;
  const auto [variances, directions] =
      at::linalg_eigh((centred.t().mm(centred) / rows.size(0)).to(at::kDouble));
  return {mean, directions.to(at::kFloat)};
}

void CopyTo(const at::Tensor& tensor, void* to) {
  const std::vector<float> values = ToArray(tensor).values;
  std::memcpy(to, values.data(), values.size() * sizeof(float));
}

}  // namespace

Array FitProjection(std::span<const Array> descriptions) {
  std::vector<at::Tensor> rows;
  for (const Array& some : descriptions) rows.push_back(ToTensor(some).flatten(0, 1));
  const Axes axes = FindAxes(at::cat(rows));
  const at::Tensor widest = axes.directions.slice(1, -kFeatureLength);
  return ToArray(at::cat({widest, -axes.mean.mm(widest)}));
}

std::vector<Feature> Project(const Array& descriptions, const Array& projection) {
  const at::Tensor map = ToTensor(projection);
  const at::Tensor rows = ToTensor(descriptions).flatten(0, 1).mm(map.slice(0, 0, -1)) + map[-1];
  std::vector<Feature> features(rows.size(0));
  CopyTo(rows * (rows.square().sum(1, true) + 1e-12).rsqrt(), features.data());
  return features;
}

}  // namespace glitchwatch
