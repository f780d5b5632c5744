#include "models/backends/torch/colour_loss.h"

#include <algorithm>

#include "ATen/TensorOperators.h"
#include "ATen/ops/empty.h"
#include "ATen/ops/zeros.h"
#include "models/backends/torch/fault_loss.h"
#include "models/networks/colour/colour_description.h"
#include "models/networks/colour/colour_planes.h"

namespace glitchwatch {
namespace {

// [examples, patches]
at::Tensor MarksOf(std::span<const ColourExample> examples) {
  const at::Tensor marks =
      at::empty({std::ssize(examples), std::ssize(examples.front().marks)}, at::kByte);
  for (int64_t i = 0; i < std::ssize(examples); ++i)
    std::ranges::copy(examples[i].marks, static_cast<Mark*>(marks[i].mutable_data_ptr()));
  return marks;
}

NamedTensors RunOn(const TorchWalker& walker, std::span<const ColourExample> examples,
                   at::Device device) {
  std::vector<const Image*> pictures;
  for (const ColourExample& example : examples) pictures.push_back(&example.picture);
  return walker.Run({{kColourPlanes, ColourPlanesTensor(pictures).to(device)}});
}

}  // namespace

at::Tensor ColourPlanesTensor(std::span<const Image* const> pictures) {
  const MapShape shape = ColourInputs(pictures.front()->size).at(kColourPlanes);
  const at::Tensor planes =
      at::empty({std::ssize(pictures), shape.rows, shape.columns, shape.channels});
  for (int64_t i = 0; i < std::ssize(pictures); ++i)
    WriteColourPlanes(SplitPicture::Of(pictures[i]->View()), planes[i].mutable_data_ptr<float>(),
                      planes.stride(1));
  return planes.permute({0, 3, 1, 2});
}

ColourLoss::ColourLoss(const Appearance& appearance, Parameters& parameters)
    : walker_(appearance.layers, ColourInputs(appearance.size), parameters),
      device_(parameters.device()) {}

Trial ColourLoss::operator()(std::span<const ColourExample> examples) const {
  const int64_t count = std::ssize(examples);
  const int64_t patches = std::ssize(examples.front().marks);
  at::Tensor marks = MarksOf(examples);
  at::Tensor kinds = at::zeros({count, 1, kAssetFaultCount});
  at::Tensor wanted =
      at::zeros({count, patches, kFeatureLength});  // Zeros where there is no teacher.
  for (int64_t i = 0; i < count; ++i) {
    const ColourExample& example = examples[i];
    kinds[i].mutable_data_ptr<float>()[static_cast<int>(example.fault)] = 1;
    std::ranges::copy(example.features, static_cast<Feature*>(wanted[i].mutable_data_ptr()));
  }
  for (at::Tensor* tensor : {&marks, &kinds, &wanted}) *tensor = tensor->to(device_);

  const NamedTensors maps = RunOn(walker_, examples, device_);
  // Each [count, patches, channels].
  const at::Tensor features = maps.at(kColourFeatures).flatten(2).transpose(1, 2);
  const at::Tensor verdicts = maps.at(kColourVerdicts).flatten(2).transpose(1, 2);
  const at::Tensor cosines = (features * wanted).sum(2) * (features.square().sum(2) + 1e-8).rsqrt();
  const at::Tensor feature_loss = 1 - cosines.sum() / (wanted.square().sum() + 1);

  const at::Tensor logits = verdicts.select(2, 0);
  const at::Tensor faulty = marks == static_cast<int>(Mark::kChanged);
  const at::Tensor clean = marks == static_cast<int>(Mark::kClean);
  // It says nothing of what is neither.
  const auto entropy = [](const at::Tensor& odds, const at::Tensor& yes, const at::Tensor& no) {
    return Entropy(odds, yes, yes.logical_or(no));
  };
  const at::Tensor worst = std::get<0>(logits.topk(std::min<int64_t>(2, patches), 1)).mean(1);
  const at::Tensor kind_fit =
      (verdicts.narrow(2, 1, kAssetFaultCount).log_softmax(2) * kinds).sum(2);
  return {2 * feature_loss + entropy(logits, faulty, clean) +
              0.2 * entropy(worst, faulty.any(1), clean.all(1)) -
              0.08 * (kind_fit * faulty).sum() / (faulty.sum() + 20),
          worst.detach().sigmoid()};
}

SpotterLoss::SpotterLoss(const Appearance& appearance, Parameters& parameters)
    : walker_(SpotterDescription(), ColourInputs(appearance.size), parameters),
      device_(parameters.device()) {}

at::Tensor SpotterLoss::operator()(std::span<const ColourExample> examples) const {
  return FaultLoss(RunOn(walker_, examples, device_).at(kSpotterFaults).flatten(1),
                   MarksOf(examples).to(device_));
}

}  // namespace glitchwatch
