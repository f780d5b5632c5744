#ifndef GLITCHWATCH_MODELS_BACKENDS_FEED_FORWARD_H_
#define GLITCHWATCH_MODELS_BACKENDS_FEED_FORWARD_H_

#include <optional>
#include <string>
#include <vector>

#include "models/backends/cpu/cpu_walker.h"
#include "models/backends/torch/torch_walker.h"
#include "models/backends/workspace_pool.h"

namespace glitchwatch {

// Runs a feed-forward list of layers with one input on a batch of pictures. It throws, as LibTorch
// does. Thread-safe.
class FeedForward {
 public:
  enum class Kernels : uint8_t { kOurs, kLibTorch };

  // Ours are for a CPU, and have no fp16.
  static Kernels KernelsFor(const Compute& compute) {
    return compute.cuda_device.has_value() || compute.precision == Precision::kFp16
               ? Kernels::kLibTorch
               : Kernels::kOurs;
  }

  FeedForward(const LayerList& layers, const MapShapes& input, std::vector<std::string> outputs,
              const Arrays& weights, const Compute& compute, Kernels kernels);

  // From [pictures, rows, columns, channels] to each output as [pictures, pixels, channels], in
  // fp32 on the device.
  std::vector<at::Tensor> Run(const at::Tensor& input) const;

 private:
  const std::string input_;
  const std::vector<std::string> outputs_;
  const at::Device device_;
  std::optional<CpuWalker> ours_;
  std::optional<TorchWalker> libtorch_;
  const WorkspacePool<CpuWalker::Workspace> workspaces_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_FEED_FORWARD_H_
