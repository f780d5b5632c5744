#include "models/backends/cuda/queue.h"

namespace glitchwatch {
namespace {

// Stands in for the GPU, so that tests run everything else.
class HostQueue final : public Queue {
 public:
  void Run(const Work& work) override { work(); }

  void Launch(const Kernel& kernel, ptrdiff_t count) override {
    std::visit(
        [count](const auto& body) {
          for (ptrdiff_t i = 0; i < count; ++i) body(i);
        },
        kernel);
  }

  Work Record(const Work& work) override { return work; }
};

}  // namespace

std::unique_ptr<Queue> MakeQueue([[maybe_unused]] at::Device device) {
#ifdef GLITCHWATCH_CUDA
  if (device.is_cuda()) return MakeCudaQueue(device);
#endif
  TORCH_CHECK(device.is_cpu(), "this build has no CUDA kernels");
  return std::make_unique<HostQueue>();
}

}  // namespace glitchwatch
