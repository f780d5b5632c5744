#include "models/backends/cuda/device_scorer.h"

#include "ATen/ops/empty.h"
#include "c10/core/InferenceMode.h"
#include "models/backends/block_pool.h"
#include "models/backends/cuda/device_worker.h"
#include "models/backends/torch/torch_errors.h"
#include "models/backends/workspace_pool.h"

namespace glitchwatch {
namespace {

constexpr int kLargestBatch = 256;
constexpr size_t kEncodingsAtATime = 64;

class DeviceScorer final : public Scorer {
 public:
  DeviceScorer(const Model& model, Parameters parameters, int largest_batch)
      : largest_batch_(largest_batch),
        options_(at::TensorOptions(parameters.type()).device(parameters.device())),
        layers_(model.spec, parameters),
        encodings_(model.spec.Cells().Area() * layers_.widths().Encoded(), kEncodingsAtATime,
                   [options = options_.dtype(at::kFloat)](size_t floats) {
                     const auto slab = std::make_shared<at::Tensor>(
                         at::empty({static_cast<int64_t>(floats)}, options));
                     return std::shared_ptr<float>(slab, slab->mutable_data_ptr<float>());
                   }),
        workers_([this, model] {
          return std::make_unique<DeviceWorker>(model, layers_, options_, largest_batch_);
        }) {
    workers_.Stock(kGpuWorkers);
  }

  int largest_batch() const override { return largest_batch_; }

  absl::Status Encode(std::span<CachedFrame* const> frames) const override {
    return CatchingTorch(absl::StatusCode::kInternal, [&] {
      const c10::InferenceMode inference;
      std::vector<std::shared_ptr<float>> taken(frames.size());
      std::vector<float*> places(frames.size());
      for (size_t i = 0; i < frames.size(); ++i) {
        taken[i] = encodings_.Take();
        places[i] = taken[i].get();
      }
      workers_.Borrow()->Encode(frames, places);
      for (size_t i = 0; i < frames.size(); ++i) frames[i]->encoding = std::move(taken[i]);
      return absl::OkStatus();
    });
  }

  absl::StatusOr<std::vector<RawScore>> Score(std::span<const Window> windows) const override {
    return CatchingTorch(absl::StatusCode::kInternal, [&] {
      const c10::InferenceMode inference;
      return workers_.Borrow()->Score(windows);
    });
  }

 private:
  const int largest_batch_;
  const at::TensorOptions options_;
  const V1Layers layers_;
  const BlockPool encodings_;
  const WorkspacePool<DeviceWorker> workers_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Scorer>> MakeDeviceScorer(const Model& model,
                                                         const Compute& compute) {
  for (int batch = compute.cuda_device.has_value() ? kLargestBatch : 4;; batch /= 2) {
    auto scorer = CatchingTorch(absl::StatusCode::kInternal,
                                [&]() -> absl::StatusOr<std::unique_ptr<Scorer>> {
                                  const c10::InferenceMode inference;
                                  return std::make_unique<DeviceScorer>(
                                      model, Parameters::ForScoring(model.weights, compute), batch);
                                });
    if (batch == 1 || !absl::IsResourceExhausted(scorer.status())) return scorer;
  }
}

}  // namespace glitchwatch
