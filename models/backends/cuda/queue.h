#ifndef GLITCHWATCH_MODELS_BACKENDS_CUDA_QUEUE_H_
#define GLITCHWATCH_MODELS_BACKENDS_CUDA_QUEUE_H_

#include <functional>
#include <memory>

#include "ATen/core/Tensor.h"
#include "models/backends/cuda/launch.h"

namespace glitchwatch {

// Runs work on a device, in order. Work in different queues overlaps. One thread at a time may use
// it. It throws, as LibTorch does.
class Queue {
 public:
  using Work = std::function<void()>;

  virtual ~Queue() = default;

  // Calls `work`, whose LibTorch operations and launches go to this queue, and waits for them.
  virtual void Run(const Work& work) = 0;

  // The next two are for use within Run.
  virtual void Launch(const Kernel& kernel, ptrdiff_t count) = 0;
  // Returns a quicker way to do the same again, on the same memory.
  virtual Work Record(const Work& work) = 0;
};

// On the CPU, the same work runs as plain loops.
std::unique_ptr<Queue> MakeQueue(at::Device device);

// With a stream of its own, and CUDA graphs. Only in the CUDA build.
std::unique_ptr<Queue> MakeCudaQueue(at::Device device);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_CUDA_QUEUE_H_
