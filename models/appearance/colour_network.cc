#include "models/appearance/colour_network.h"

#include <algorithm>

#include "base/status.h"
#include "c10/core/InferenceMode.h"
#include "models/backends/cpu/cpu_walker.h"
#include "models/backends/torch/colour_loss.h"
#include "models/backends/torch/torch_errors.h"
#include "models/backends/workspace_pool.h"
#include "models/networks/colour/colour_description.h"
#include "models/networks/colour/colour_planes.h"

namespace glitchwatch {
namespace {

std::vector<Traits> MeanSquaresByZone(Size grid, const float* hidden) {
  std::vector<Traits> zones(kZoneCount);
  std::array<float, kZoneCount> counts = {};
  for (int patch = 0; patch < grid.width * grid.height; ++patch, hidden += kTraitCount) {
    const int zone = PartOf(patch, grid, kZones);
    ++counts[zone];
    for (size_t i = 0; i < kTraitCount; ++i) zones[zone][i] += hidden[i] * hidden[i];
  }
  for (size_t zone = 0; zone < kZoneCount; ++zone) {
    for (float& trait : zones[zone]) trait /= std::max(counts[zone], 1.F);
  }
  return zones;
}

// From [patches, kFeatureLength], [patches, verdict_stride] and [patches, kTraitCount].
PatchReading ToPatchReading(Size grid, const float* features, const float* verdicts,
                            size_t verdict_stride, const float* hidden) {
  const size_t patches = grid.Area();
  PatchReading reading = {std::vector<Feature>(patches), std::vector<Verdicts>(patches),
                          MeanSquaresByZone(grid, hidden)};
  for (size_t i = 0; i < patches; ++i) {
    std::copy_n(features + i * kFeatureLength, kFeatureLength, reading.features[i].begin());
    reading.features[i] = UnitLength(reading.features[i]);
    std::copy_n(verdicts + i * verdict_stride, 1 + kFlawCount, reading.verdicts[i].begin());
  }
  return reading;
}

class CpuColourNetwork final : public ColourNetwork {
 public:
  CpuColourNetwork(CpuWalker walker, Size grid)
      : walker_(std::move(walker)),
        grid_(grid),
        workspaces_([this] { return std::make_unique<CpuWalker::Workspace>(walker_); }) {}

  absl::StatusOr<std::vector<PatchReading>> Read(
      std::span<const Image* const> pictures) const override {
    const auto work = workspaces_.Borrow();
    const Map& planes = work->Input(kColourPlanes);
    const size_t verdict_stride = PaddedWidth(1 + kFlawCount);
    std::vector<float> features(grid_.Area() * kFeatureLength);
    std::vector<float> verdicts(grid_.Area() * verdict_stride);
    std::vector<float> hidden(grid_.Area() * kTraitCount);
    std::vector<PatchReading> readings;
    for (const Image* picture : pictures) {
      WriteColourPlanes(*picture, planes.data, planes.row_stride);
      walker_.Run(*work, std::array{features.data(), verdicts.data(), hidden.data()});
      readings.push_back(
          ToPatchReading(grid_, features.data(), verdicts.data(), verdict_stride, hidden.data()));
    }
    return readings;
  }

 private:
  const CpuWalker walker_;
  const Size grid_;
  const WorkspacePool<CpuWalker::Workspace> workspaces_;
};

class PlainColourNetwork final : public ColourNetwork {
 public:
  PlainColourNetwork(const Appearance& appearance, Parameters parameters)
      : walker_(appearance.layers, ColourInputs(appearance.size), parameters),
        device_(parameters.device()),
        grid_(appearance.Patches()) {}

  absl::StatusOr<std::vector<PatchReading>> Read(
      std::span<const Image* const> pictures) const override {
    using Readings = std::vector<PatchReading>;
    return CatchingTorch(absl::StatusCode::kInternal, [&]() -> absl::StatusOr<Readings> {
      const c10::InferenceMode inference;
      const NamedTensors maps =
          walker_.Run({{kColourPlanes, ColourPlanesTensor(pictures).to(device_)}});
      const Array features = ToArray(maps.at(kColourFeatures).permute({0, 2, 3, 1}));
      const Array verdicts = ToArray(maps.at(kColourVerdicts).permute({0, 2, 3, 1}));
      const Array hidden = ToArray(maps.at(kColourHidden).permute({0, 2, 3, 1}));
      Readings readings;
      for (size_t first = 0; first < pictures.size() * grid_.Area(); first += grid_.Area()) {
        readings.push_back(ToPatchReading(grid_, &features.values[first * kFeatureLength],
                                          &verdicts.values[first * (1 + kFlawCount)],
                                          1 + kFlawCount, &hidden.values[first * kTraitCount]));
      }
      return readings;
    });
  }

 private:
  const TorchWalker walker_;
  const at::Device device_;
  const Size grid_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ColourNetwork>> MakeColourNetwork(const Appearance& appearance,
                                                                 const Arrays& weights,
                                                                 const Compute& compute) {
  if (compute.cuda_device.has_value()) return MakePlainColourNetwork(appearance, weights, compute);
  GW_ASSIGN_OR_RETURN(CpuWalker walker,
                      CpuWalker::Create(appearance.layers, ColourInputs(appearance.size),
                                        {kColourFeatures, kColourVerdicts, kColourHidden}, weights,
                                        compute.precision));
  return std::make_unique<CpuColourNetwork>(std::move(walker), appearance.Patches());
}

absl::StatusOr<std::unique_ptr<ColourNetwork>> MakePlainColourNetwork(const Appearance& appearance,
                                                                      const Arrays& weights,
                                                                      const Compute& compute) {
  return CatchingTorch(absl::StatusCode::kInvalidArgument,
                       [&]() -> absl::StatusOr<std::unique_ptr<ColourNetwork>> {
                         return std::make_unique<PlainColourNetwork>(
                             appearance, Parameters::ForScoring(weights, compute));
                       });
}

}  // namespace glitchwatch
