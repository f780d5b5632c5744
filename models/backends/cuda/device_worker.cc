#include "models/backends/cuda/device_worker.h"

#include <algorithm>
#include <bit>

#include "ATen/ops/empty.h"
#include "ATen/ops/tensor.h"
#include "ATen/ops/zeros.h"
#include "base/status.h"
#include "models/backends/window_sums.h"
#include "models/networks/v1/input_planes.h"

namespace glitchwatch {
namespace {

at::Tensor ChannelsLast(const at::Tensor& map) {
  return map.contiguous(at::MemoryFormat::ChannelsLast);
}
Values ValuesOf(const at::Tensor& map) { return {map.mutable_data_ptr(), map.scalar_type()}; }

template <typename T>
T* As(const at::Tensor& tensor) {
  return static_cast<T*>(tensor.mutable_data_ptr());
}

}  // namespace

DeviceWorker::DeviceWorker(const Model& model, const V1Layers& layers, at::TensorOptions options,
                           int largest_batch)
    : spec_(model.spec),
      layers_(layers),
      options_(options),
      largest_batch_(largest_batch),
      cells_(static_cast<int64_t>(spec_.Cells().Area())),
      queue_(MakeQueue(options.device())) {
  queue_->Run([&] {
    ignored_ = at::tensor(model.IgnoredCells()).to(options_.device(), at::kFloat);
    spare_ = at::zeros({cells_ * layers_.widths().Encoded()}, options_.dtype(at::kFloat));
    pictures_ = MakeMirror(2 * static_cast<int64_t>(spec_.size.Area()) * spec_.channels, at::kByte);
    fresh_ = MakeMirror(1, at::kLong);
    windows_ = MakeMirror(spec_.window, at::kLong);
    sums_ = MakeMirror(layers_.widths().SumCount(), at::kFloat);
    heat_ = MakeMirror(cells_, at::kFloat);
    for (const Mirror* table : {&fresh_, &windows_})
      table->device.fill_(reinterpret_cast<int64_t>(As<float>(spare_)));
    // The largest first, so that the others fit in its memory.
    for (int64_t count = largest_batch_; count > 0; count /= 2) {
      encoders_[count] = queue_->Record([this, count] { RunEncoder(count); });
      readers_[count] = queue_->Record([this, count] { RunWindows(count); });
    }
  });
}

Mirror DeviceWorker::MakeMirror(int64_t columns, at::ScalarType type) const {
  return Mirror::Of({largest_batch_, columns}, type, options_.device());
}

at::Tensor DeviceWorker::Map(int64_t count, int64_t channels, at::ScalarType type) const {
  return at::empty({count, spec_.Cells().height, spec_.Cells().width, channels},
                   options_.dtype(type))
      .permute({0, 3, 1, 2});
}

void DeviceWorker::RunEncoder(int64_t count) const {
  FrameBatch batch = {spec_.size.width, spec_.size.height, spec_.channels,
                      As<uint8_t>(pictures_.device)};
  std::vector<at::Tensor> buffers;
  const auto bytes = [&](int64_t each) {
    return buffers.emplace_back(at::empty({count * each}, options_.dtype(at::kByte)));
  };
  batch.followed = As<uint8_t>(bytes(batch.Area()));
  for (int level = 0; level < motion::kLevels; ++level) {
    batch.levels[level] = As<uint8_t>(bytes(2 * batch.Shape(level).Bytes()));
    batch.offsets[level] =
        As<motion::Vector>(bytes(batch.Blocks(level) * int64_t{sizeof(motion::Vector)}));
    queue_->Launch(LevelKernel{batch, level}, 2 * count * batch.Shape(level).Bytes());
  }
  for (int level = motion::kLevels - 1; level >= 0; --level)
    queue_->Launch(MotionKernel{batch, level}, count * batch.Blocks(level));

  const at::Tensor planes =
      at::empty({count, batch.height, batch.width, InputPlaneCount(batch.channels)}, options_);
  queue_->Launch(PlanesKernel{batch, ValuesOf(planes)}, count * batch.Area());
  const V1Layers::Encoded encoded = layers_.Encode(planes.permute({0, 3, 1, 2}));
  const at::Tensor features = ChannelsLast(encoded.features);
  const at::Tensor gates = ChannelsLast(encoded.gates);
  queue_->Launch(KeepKernel{batch, layers_.widths(), ValuesOf(gates), ValuesOf(features),
                            As<float*>(fresh_.device)},
                 count * cells_ * layers_.widths().Encoded());
}

void DeviceWorker::RunWindows(int64_t count) const {
  const V1Widths& widths = layers_.widths();
  const WindowBatch batch = {As<const float*>(windows_.device), spec_.window, cells_, widths};
  const at::ScalarType type = options_.dtype().toScalarType();
  const int64_t cells = count * cells_;
  const at::Tensor state = Map(count, widths.hidden, at::kFloat);
  const at::Tensor hidden = Map(count, widths.hidden, type);
  for (int step = 0; step < spec_.window; ++step) {
    const at::Tensor recurrent =
        step == 0 ? hidden : ChannelsLast(layers_.lstm().RecurrentGates(hidden));
    queue_->Launch(
        GatesKernel{batch, step, ValuesOf(recurrent), As<float>(state), ValuesOf(hidden)},
        cells * widths.hidden);
  }
  const at::Tensor features = Map(count, widths.features, type);
  queue_->Launch(FeaturesKernel{batch, ValuesOf(features)}, cells * widths.features);

  const V1Layers::Verdicts verdicts = layers_.Read(features, hidden);
  const at::Tensor head = ChannelsLast(verdicts.head);
  const at::Tensor rebuilt = ChannelsLast(verdicts.rebuilt);
  const at::Tensor logits = ChannelsLast(verdicts.faults);
  const at::Tensor families = ChannelsLast(verdicts.families);
  const at::Tensor errors = Map(count, 1, at::kFloat);
  const at::Tensor tops = Map(count, 2, at::kFloat);
  const CellMaps maps = {As<float>(ignored_),     As<float>(head),     As<float>(rebuilt),
                         As<float>(logits),       As<float>(families), As<float>(errors),
                         As<float>(heat_.device), As<float>(tops)};
  queue_->Launch(CellKernel{batch, maps}, cells);
  queue_->Launch(RankKernel{batch, maps}, 2 * cells);
  queue_->Launch(SumsKernel{batch, maps, As<float>(sums_.device)},
                 count * layers_.widths().SumCount());
}

void DeviceWorker::Encode(std::span<CachedFrame* const> frames, std::span<float* const> encodings) {
  const size_t padded = std::bit_ceil(frames.size());
  auto* bytes = As<uint8_t>(pictures_.host);
  for (const CachedFrame* frame : frames) {
    bytes = std::ranges::copy(frame->image->pixels, bytes).out;
    bytes = std::ranges::copy(frame->previous->pixels, bytes).out;
  }
  std::fill_n(std::ranges::copy(encodings, As<float*>(fresh_.host)).out, padded - frames.size(),
              As<float>(spare_));
  queue_->Run([&] {
    pictures_.Upload(std::ssize(frames));
    fresh_.Upload(static_cast<int64_t>(padded));
    encoders_.at(padded)();
  });
}

absl::StatusOr<std::vector<RawScore>> DeviceWorker::Score(std::span<const Scorer::Window> windows) {
  const size_t padded = std::bit_ceil(windows.size());
  const void** table = As<const void*>(windows_.host);
  for (const Scorer::Window& window : windows) {
    for (const CachedFrame* frame : window) *table++ = frame->encoding.get();
  }
  std::fill_n(table, (padded - windows.size()) * spec_.window, As<float>(spare_));
  queue_->Run([&] {
    windows_.Upload(static_cast<int64_t>(padded));
    readers_.at(padded)();
    sums_.Download(std::ssize(windows));
    heat_.Download(std::ssize(windows));
  });
  std::vector<RawScore> scores(windows.size());
  for (int64_t i = 0; i < std::ssize(scores); ++i) {
    GW_ASSIGN_OR_RETURN(
        scores[i], ToRawScore(As<float>(sums_.host) + i * sums_.host.size(1), layers_.widths(),
                              {As<float>(heat_.host) + i * cells_, static_cast<size_t>(cells_)},
                              spec_.Cells()));
  }
  return scores;
}

}  // namespace glitchwatch
