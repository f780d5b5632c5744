#ifndef GLITCHWATCH_MODELS_COMPUTE_H_
#define GLITCHWATCH_MODELS_COMPUTE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"

namespace glitchwatch {

// kInt8 is of the CPU's own kernels. LibTorch takes it as kFp32.
enum class Precision : uint8_t { kFp32, kBf16, kFp16, kInt8 };

std::string_view PrecisionName(Precision precision);

// On a GPU, some workers prepare and copy their batches while another's runs.
inline constexpr int kGpuWorkers = 4;

// What the user asked for.
struct ComputeOptions {
  std::string device = "auto";     // auto, cpu, cuda or cuda:N
  std::string precision = "auto";  // auto, fp32, bf16, fp16 or int8
  int threads = 0;                 // 0 is one for each core that this process may use.
};

// Where and how a network runs.
struct Compute {
  std::optional<int> cuda_device;
  Precision precision = Precision::kFp32;
  int threads = 1;
  bool has_bf16 = true;    // A GPU before Ampere has none. A CPU can at least emulate it.
  bool automatic = false;  // The user left the precision open.

  // An automatic precision on the CPU is int8 for a model that was calibrated in it.
  Compute ForScoring(bool calibrated_in_int8) const;
  // Gradients would underflow in fp16, so training is in bf16 instead, or failing that in fp32.
  Compute ForTraining() const;
  // Such as "2 CPU threads, fp32".
  std::string Describe() const;
};

// Asking for a device that is not there is an error, never a silent fallback.
absl::StatusOr<Compute> ChooseCompute(const ComputeOptions& options);
// The same, among GPUs of these compute capabilities, such as 75 for 7.5.
absl::StatusOr<Compute> ChooseComputeAmong(const ComputeOptions& options,
                                           std::span<const int> gpus);

// Sets how many threads each LibTorch operation uses, when started from the calling thread.
void SetThreadsPerOperation(int threads);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_COMPUTE_H_
