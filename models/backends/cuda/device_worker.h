#ifndef GLITCHWATCH_MODELS_BACKENDS_CUDA_DEVICE_WORKER_H_
#define GLITCHWATCH_MODELS_BACKENDS_CUDA_DEVICE_WORKER_H_

#include <map>
#include <memory>
#include <span>

#include "models/backends/cuda/mirror.h"
#include "models/backends/cuda/queue.h"
#include "models/backends/torch/v1_layers.h"
#include "models/scoring/scorer.h"

namespace glitchwatch {

// One worker's queue and buffers on the device, for batches up to one size. A batch is padded to a
// power of two, each of which has its own recording. It throws, as LibTorch does.
class DeviceWorker {
 public:
  // `layers` must outlive it. `options` gives the device and the type of activations.
  DeviceWorker(const Model& model, const V1Layers& layers, at::TensorOptions options,
               int largest_batch);

  // `encodings` point to the device's memory, one for each frame.
  void Encode(std::span<CachedFrame* const> frames, std::span<float* const> encodings);

  absl::StatusOr<std::vector<RawScore>> Score(std::span<const Scorer::Window> windows);

 private:
  Mirror MakeMirror(int64_t columns, at::ScalarType type) const;
  at::Tensor Map(int64_t count, int64_t channels, at::ScalarType type) const;
  void RunEncoder(int64_t count) const;
  void RunWindows(int64_t count) const;

  const ModelSpec spec_;
  const V1Layers& layers_;
  const at::TensorOptions options_;
  const int64_t largest_batch_;
  const int64_t cells_;
  const std::unique_ptr<Queue> queue_;
  at::Tensor ignored_;
  at::Tensor spare_;  // The encoding of a batch's padding.
  Mirror pictures_, fresh_, windows_, sums_, heat_;
  std::map<size_t, Queue::Work> encoders_, readers_;  // By padded size.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_CUDA_DEVICE_WORKER_H_
