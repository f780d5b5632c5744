#include "models/backends/cuda/device_reader.h"

#include <algorithm>
#include <cstring>

#include "ATen/TensorOperators.h"
#include "ATen/ops/arange.h"
#include "ATen/ops/avg_pool2d.h"
#include "ATen/ops/cat.h"
#include "ATen/ops/empty.h"
#include "ATen/ops/from_blob.h"
#include "ATen/ops/pixel_unshuffle.h"
#include "ATen/ops/zeros.h"
#include "c10/core/InferenceMode.h"
#include "models/appearance/appearance_judge.h"
#include "models/backends/torch/torch_errors.h"
#include "models/backends/torch/torch_walker.h"
#include "models/networks/colour/colour_description.h"
#include "models/networks/colour/colour_planes.h"

namespace glitchwatch {
namespace {

at::Tensor Uploaded(const void* bytes, at::IntArrayRef shape, at::ScalarType type,
                    at::Device device) {
  return at::from_blob(const_cast<void*>(bytes), shape, type).to(device, type, false, true);
}

// Copies a tensor into as many values of its type.
void Download(const at::Tensor& tensor, void* values) {
  std::memcpy(values, tensor.contiguous().const_data_ptr(), tensor.nbytes());
}

at::Tensor BlockMeans(const at::Tensor& planes) { return at::avg_pool2d(planes, kPlaneBlock); }

// WriteColourPlanes, from [pictures, 3, height, width] and the means of its blocks.
at::Tensor ColourPlanes(const at::Tensor& rgb, const at::Tensor& blocks) {
  const auto log_level = [](const at::Tensor& level) { return (level.floor() + 12).log() - 4.3; };
  const std::vector<at::Tensor> pixel = rgb.split(1, 1);
  const at::Tensor light = log_level((77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2] + 128) / 256);
  const at::Tensor mean = BlockMeans(light);
  const std::vector<at::Tensor> level = log_level(blocks + 0.5).split(1, 1);
  const auto steps = [&light](int axis) {
    return light.diff(1, axis, light.narrow(axis, 0, 1)).abs();
  };
  const at::Tensor across = steps(3);
  const at::Tensor down = steps(2);
  const auto place = [&mean](int axis) {
    const int64_t count = mean.size(axis);
    const at::Tensor middles = (2 * at::arange(count, mean.options()) + 1) / count - 1;
    return (axis == 2 ? middles.unsqueeze(1) : middles).expand_as(mean);
  };
  return at::cat({4 * (at::pixel_unshuffle(light, kPlaneBlock) - mean), mean,
                  2 * (level[0] - level[1]), 2 * level[2] - level[0] - level[1],
                  (BlockMeans(at::cat({across, down, across.minimum(down)}, 1)) + 0.01).log() + 3,
                  place(3), place(2)},
                 1)
      .contiguous(at::MemoryFormat::ChannelsLast);
}

// [parts, patches], 1 where the patch lies in the part.
at::Tensor Memberships(Size patches, Size parts) {
  at::Tensor map =
      at::zeros({static_cast<int64_t>(parts.Area()), static_cast<int64_t>(patches.Area())});
  for (int i = 0; i < map.size(1); ++i) map[PartOf(i, patches, parts)][i] = 1;
  return map;
}

// ViewMemory for many pictures. Its whole numbers are small enough to be exact in fp32.
class DeviceViews {
 public:
  DeviceViews(const Appearance& appearance, at::Device device) {
    const Size patches = appearance.Patches();
    const auto count = static_cast<int64_t>(patches.Area());
    views_ =
        Uploaded(appearance.features.data(),
                 {std::ssize(appearance.features) / count / kFeatureLength, count, kFeatureLength},
                 at::kChar, device);
    parts_ = Memberships(patches, ViewMemory::kKeyParts).to(device);
    keys_ = Keys(views_.to(at::kFloat));
    half_squares_ = (keys_.square().sum(1) / 2).floor();
  }

  // Of [pictures, patches, kFeatureLength], each of length 1.
  std::vector<ViewMemory::Match> Find(const at::Tensor& features) const {
    const at::Tensor levels = (ViewMemory::kUnitLevel * features + 0.5).floor();
    const int64_t count = views_.size(0);
    const int64_t nearest = std::min<int64_t>(ViewMemory::kNearestViews, count);
    // Of two that are as near, the earlier comes first.
    const at::Tensor ranks = (half_squares_ - Keys(levels).mm(keys_.t())).to(at::kLong) * count +
                             at::arange(count, views_.options().dtype(at::kLong));
    const at::Tensor views = std::get<1>(ranks.topk(nearest, 1, /*largest=*/false));
    at::Tensor best;
    for (const at::Tensor& one_each : views.unbind(1)) {
      const at::Tensor most =
          levels.bmm(views_.index_select(0, one_each).to(at::kFloat).transpose(1, 2)).amax(2);
      best = best.defined() ? best.maximum(most) : most;
    }
    const at::Tensor distances =
        (1 - best / (ViewMemory::kUnitLevel * ViewMemory::kUnitLevel)).cpu();
    const at::Tensor numbers = views.to(at::kCPU, at::kInt);
    std::vector<ViewMemory::Match> matches(
        features.size(0), {std::vector<int>(nearest), std::vector<float>(features.size(1))});
    for (int64_t i = 0; i < std::ssize(matches); ++i) {
      Download(numbers[i], matches[i].views.data());
      Download(distances[i], matches[i].distances.data());
    }
    return matches;
  }

 private:
  at::Tensor Keys(const at::Tensor& levels) const {
    return (parts_.matmul(levels) / parts_.sum(1, true).clamp_min(1)).trunc().flatten(1);
  }

  at::Tensor views_;
  at::Tensor parts_;
  at::Tensor keys_;
  at::Tensor half_squares_;
};

class DeviceReader final : public AppearanceReader {
 public:
  DeviceReader(const Model& model, Parameters parameters)
      : size_(model.appearance->size),
        device_(parameters.device()),
        walker_(model.appearance->layers, ColourInputs(size_), parameters),
        views_(*model.appearance, device_) {
    const Appearance& appearance = *model.appearance;
    const Size patches = appearance.Patches();
    constexpr int kBlocks = kPatchSide / kPlaneBlock;
    zones_ = Memberships(patches, kZones).to(device_);
    zones_ /= zones_.sum(1, true).clamp_min(1);
    unknown_colours_ = Uploaded(appearance.palette.data(), {std::ssize(appearance.palette)},
                                at::kByte, device_) == 0;
    counted_blocks_ = Uploaded(IgnoredPatches(patches, model.masks).data(),
                               {patches.height, patches.width}, at::kByte, device_)
                          .repeat_interleave(kBlocks, 0)
                          .repeat_interleave(kBlocks, 1) == 0;
  }

  absl::StatusOr<Batch> Read(std::span<const Image* const> pictures, size_t judged) const override {
    return CatchingTorch(absl::StatusCode::kInternal, [&]() -> absl::StatusOr<Batch> {
      const c10::InferenceMode inference;
      const at::Tensor rgb = Upload(pictures);
      const at::Tensor blocks = BlockMeans(rgb);
      Batch batch = {.new_colours = std::vector<float>(pictures.size())};
      if (const auto count = static_cast<int64_t>(judged); count > 0)
        Judge(ColourPlanes(rgb.narrow(0, 0, count), blocks.narrow(0, 0, count)), batch);
      Download(NewColours(blocks).cpu(), batch.new_colours.data());
      return batch;
    });
  }

 private:
  // To [pictures, 3, height, width].
  at::Tensor Upload(std::span<const Image* const> pictures) const {
    const at::Tensor bytes = at::empty({std::ssize(pictures), size_.height, size_.width, 3},
                                       at::dtype(at::kByte).pinned_memory(device_.is_cuda()));
    auto* to = bytes.mutable_data_ptr<uint8_t>();
    for (const Image* picture : pictures) to = std::ranges::copy(picture->pixels, to).out;
    return bytes.to(device_, /*non_blocking=*/true).permute({0, 3, 1, 2}).to(at::kFloat);
  }

  at::Tensor NewColours(const at::Tensor& blocks) const {
    const std::vector<at::Tensor> bin = (blocks / 16).to(at::kLong).unbind(1);
    const at::Tensor unknown = unknown_colours_.take((bin[0] * 16 + bin[1]) * 16 + bin[2]);
    return unknown.logical_and(counted_blocks_).sum({1, 2}).to(at::kFloat).log1p();
  }

  void Judge(const at::Tensor& planes, Batch& batch) const {
    const NamedTensors maps = walker_.Run({{kColourPlanes, planes}});
    const auto by_patch = [&maps](const char* name) {
      return maps.at(name).to(at::kFloat).flatten(2).transpose(1, 2).contiguous();
    };
    at::Tensor features = by_patch(kColourFeatures);
    features = features * (features.square().sum(2, true) + 1e-12).rsqrt();
    batch.matches = views_.Find(features);
    features = features.cpu();
    const at::Tensor verdicts = by_patch(kColourVerdicts).cpu();
    const at::Tensor traits = zones_.matmul(by_patch(kColourHidden).square()).cpu();
    batch.patches.resize(
        planes.size(0), {std::vector<Feature>(features.size(1)),
                         std::vector<Verdicts>(features.size(1)), std::vector<Traits>(kZoneCount)});
    for (int64_t i = 0; i < planes.size(0); ++i) {
      Download(features[i], batch.patches[i].features.data());
      Download(verdicts[i], batch.patches[i].verdicts.data());
      Download(traits[i], batch.patches[i].traits.data());
    }
  }

  const Size size_;
  const at::Device device_;
  const TorchWalker walker_;
  const DeviceViews views_;
  at::Tensor zones_;  // Takes the mean of each.
  at::Tensor unknown_colours_;
  at::Tensor counted_blocks_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<AppearanceReader>> MakeDeviceReader(const Model& model,
                                                                   const Compute& compute) {
  return CatchingTorch(absl::StatusCode::kInvalidArgument,
                       [&]() -> absl::StatusOr<std::unique_ptr<AppearanceReader>> {
                         return std::make_unique<DeviceReader>(
                             model, Parameters::ForScoring(model.weights, compute));
                       });
}

}  // namespace glitchwatch
