#include "models/backends/torch/v1_network.h"

#include <algorithm>
#include <cmath>

#include "ATen/TensorOperators.h"
#include "ATen/ops/adaptive_avg_pool2d.h"
#include "ATen/ops/binary_cross_entropy_with_logits.h"
#include "ATen/ops/cat.h"
#include "ATen/ops/empty.h"
#include "ATen/ops/pixel_unshuffle.h"
#include "ATen/ops/zeros.h"
#include "models/backends/torch/v1_layers.h"
#include "models/networks/v1/input_planes.h"

namespace glitchwatch {
namespace {

// A cell or a frame is faulty when this share of its pixels changed, and clean when the fault did
// not touch it. The loss says nothing about those between.
constexpr float kFaultyCellShare = 0.1F;
constexpr float kFaultyFrameShare = 0.004F;

// The mean of each frame's highest cells: [frames, ...] to [frames].
at::Tensor TopMean(const at::Tensor& cells, double share) {
  const at::Tensor flat = cells.flatten(1);
  const int count = TopCount(share, static_cast<int>(flat.size(1)));

  return std::get<0>(flat.topk(count, 1)).mean(1);
}

// Cross-entropy where `faulty` or not `touched`, and zero elsewhere.
at::Tensor FaultLoss(const at::Tensor& logits, const at::Tensor& faulty,
                     const at::Tensor& touched) {
  const at::Tensor known = faulty.logical_or(touched.logical_not());
  return at::binary_cross_entropy_with_logits(logits, faulty.to(at::kFloat), known.to(at::kFloat));
}

class V1Network final : public Network {
 public:
  V1Network(const ModelSpec& spec, Parameters& p)
      : size_(spec.size),
        planes_(InputPlaneCount(spec.channels)),
        rows_(spec.Cells().height),
        columns_(spec.Cells().width),
        device_(p.device()),
        type_(p.type()),
        layers_(spec, p) {}

  Encoding Encode(std::span<const FramePair> frames) const override {
    const at::Tensor input = InputPlanes(frames);
    const auto [features, gates] = layers_.Encode(input.to(type_));
    return {features, gates, Picture(input.narrow(1, 0, 1))};
  }

  Reading Read(const Windows& windows) const override {
    const int last = windows.Length() - 1;
    const at::Tensor hidden = layers_.lstm().Run(windows.GatherAll(&Encoding::gates)).back();
    const at::Tensor features = windows.Gather(last, &Encoding::features);
    const auto [head, faults, families, rebuilt] = layers_.Read(features, hidden);
    const at::Tensor logits = faults.squeeze(1).masked_fill(windows.ignored, kIgnoredLogit);
    const at::Tensor error = (rebuilt - windows.Gather(last, &Encoding::picture))
                                 .square()
                                 .masked_fill(windows.ignored, 0);
    const at::Tensor heat = logits.sigmoid();
    const auto pool = [&heat](const at::Tensor& maps) { return WhereHot(maps, heat); };
    const at::Tensor family = pool(families.softmax(1));
    return {.fault = TopMean(logits, kSuspectShare),
            .unfamiliarity = TopMean(error.mean(1), kUnfamiliarShare).sqrt(),
            .reconstruction_error = error.flatten(1).sum(1).sqrt(),
            .heat = heat,
            .embedding =
                Unit(at::cat({Unit(pool(head)), Unit(pool(features)), kFamilyWeight * family.sqrt(),
                              heat.flatten(1).mean(1, true).sqrt()},
                             1)),
            .family = family.argmax(1)};
  }

  // Every frame of a window is judged, with the state that the frames up to it have left.
  Trial Loss(std::span<const Example> examples) const override {
    const auto [features, gates] = layers_.Encode(InputPlanes(ShownFrames(examples)).to(type_));
    const at::Tensor hidden = at::cat(layers_.lstm().Run(gates.split(std::ssize(examples))));
    const auto [head, faults, families, rebuilt] = layers_.Read(features, hidden);

    const Targets targets = MakeTargets(examples);
    const at::Tensor faulty = targets.changed >= kFaultyCellShare;
    const at::Tensor touched = targets.touched > 0;
    const at::Tensor cell_loss = FaultLoss(faults, faulty, touched);
    const at::Tensor worst = TopMean(faults, kSuspectShare);
    const at::Tensor frame_loss = FaultLoss(
        worst, targets.changed.flatten(1).mean(1) >= kFaultyFrameShare, touched.flatten(1).any(1));
    const at::Tensor family_fit = (families.log_softmax(1) * targets.family).sum(1, true);
    const at::Tensor family_loss = -(family_fit * faulty).sum() / (faulty.sum() + 1);
    at::Tensor loss = cell_loss + 0.5 * frame_loss + 0.05 * family_loss;
    if (!examples.front().clean.empty())
      loss = loss + 0.3 * (rebuilt - targets.picture).abs().mean();
    return {loss, worst.detach().view({-1, std::ssize(examples)}).amax(0).sigmoid()};
  }

  int LargestBatch() const override { return device_.is_cuda() ? 256 : 16; }

 private:
  struct Targets {
    at::Tensor picture;  // [frames, kRebuilt, rows, columns], with no fault
    at::Tensor changed;  // [frames, 1, rows, columns], the share of each cell's pixels
    at::Tensor touched;  // The same.
    at::Tensor family;   // [frames, kFamilyCount, 1, 1], one-hot
  };

  // [frames, planes, height, width]
  at::Tensor InputPlanes(std::span<const FramePair> frames) const {
    const at::Tensor input = at::empty({std::ssize(frames), size_.height, size_.width, planes_});
    const size_t each = size_.Area() * planes_;
    float* out = input.mutable_data_ptr<float>();
    for (const FramePair& frame : frames) {
      WriteInputPlanes(*frame.image, *frame.previous, out, size_.width * planes_);
      out += each;
    }
    return input.to(device_).permute({0, 3, 1, 2});
  }

  // [frames, 1, height, width] to [frames, kRebuilt, rows, columns]
  at::Tensor Picture(const at::Tensor& brightness) const {
    const at::Tensor half = at::adaptive_avg_pool2d(
        brightness.contiguous(), {rows_ * kRebuiltSide, columns_ * kRebuiltSide});
    return at::pixel_unshuffle(half, kRebuiltSide).contiguous(at::MemoryFormat::ChannelsLast);
  }

  Targets MakeTargets(std::span<const Example> examples) const {
    const int64_t frames = std::ssize(examples) * std::ssize(examples.front().shown);
    const at::Tensor brightness = at::empty({frames, 1, size_.height, size_.width});
    const at::Tensor shares = at::zeros({frames, 3, rows_, columns_});  // One plane for each Mark.
    const at::Tensor family = at::zeros({frames, kFamilyCount, 1, 1});
    for (int64_t frame = 0; frame < frames; ++frame) {
      const Example& example = examples[frame % examples.size()];
      const size_t t = frame / examples.size();
      WriteLogBrightness(example.clean.empty() ? example.shown[t] : example.clean[t],
                         {brightness[frame].mutable_data_ptr<float>(), size_.Area()});
      CountMarks(example.marks[t], shares[frame].mutable_data_ptr<float>());
      family[frame].mutable_data_ptr<float>()[static_cast<int>(example.family)] = 1;
    }
    const auto share = [&](Mark mark) {
      return shares.narrow(1, static_cast<int>(mark), 1).to(device_);
    };
    return {Picture(brightness.to(device_)), share(Mark::kChanged),
            share(Mark::kChanged) + share(Mark::kTouched), family.to(device_)};
  }

  void CountMarks(const Image& marks, float* shares) const {
    const uint8_t* mark = marks.pixels.data();
    for (int y = 0; y < size_.height; ++y) {
      for (int x = 0; x < size_.width; ++x, ++mark) {
        if (*mark == static_cast<uint8_t>(Mark::kClean)) continue;
        shares[(*mark * rows_ + y / kCellSide) * columns_ + x / kCellSide] +=
            1.F / (kCellSide * kCellSide);
      }
    }
  }

  const Size size_;
  const int64_t planes_, rows_, columns_;
  const at::Device device_;
  const at::ScalarType type_;
  const V1Layers layers_;
};

}  // namespace

std::unique_ptr<Network> MakeV1Network(const ModelSpec& spec, Parameters& parameters) {
  return std::make_unique<V1Network>(spec, parameters);
}

}  // namespace glitchwatch
