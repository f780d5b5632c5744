#include "models/compute.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "ATen/Context.h"
#include "ATen/Parallel.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "base/status.h"

#ifdef GLITCHWATCH_CUDA
#include "cuda_runtime_api.h"
#endif

namespace glitchwatch {
namespace {

// Compute capabilities. CUDA 13 has no code for a GPU before Turing, and LibTorch gives cuDNN no
// bf16 convolution before Ampere.
constexpr int kTuring = 75;
constexpr int kAmpere = 80;

std::vector<int> GpuCapabilities() {
  std::vector<int> gpus;
#ifdef GLITCHWATCH_CUDA
  gpus.resize(at::hasCUDA() ? at::detail::getCUDAHooks().deviceCount() : 0);
  for (int device = 0; device < std::ssize(gpus); ++device) {
    cudaDeviceProp properties = {};
    if (cudaGetDeviceProperties(&properties, device) == cudaSuccess)
      gpus[device] = 10 * properties.major + properties.minor;
  }
#endif
  return gpus;
}

int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::max(1, CPU_COUNT(&cores)) : 1;
}

// Elsewhere bf16 is emulated, and slower than fp32.
bool CpuHasBf16() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512bf16");
#else
  return false;
#endif
}

absl::StatusOr<Precision> ChoosePrecision(const std::string& name, bool gpu) {
  if (name == "auto")
    return gpu ? Precision::kFp16 : (CpuHasBf16() ? Precision::kBf16 : Precision::kFp32);
  for (const Precision precision :
       {Precision::kFp32, Precision::kBf16, gpu ? Precision::kFp16 : Precision::kInt8}) {
    if (name == PrecisionName(precision)) return precision;
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "--precision must be auto, fp32, bf16, int8 on the CPU or fp16 on a GPU, not '", name, "'"));
}

absl::StatusOr<std::optional<int>> ChooseDevice(const std::string& name,
                                                std::span<const int> gpus) {
  if (name == "cpu") return std::nullopt;
  int index = 0;
  std::string_view rest = name;
  if (name != "auto" && name != "cuda" &&
      (!absl::ConsumePrefix(&rest, "cuda:") || !absl::SimpleAtoi(rest, &index) || index < 0)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--device must be auto, cpu, cuda or cuda:N, not '", name, "'"));
  }
  const auto count = static_cast<int>(gpus.size());
  if (name == "auto" || name == "cuda") {
    const auto usable = std::ranges::find_if(gpus, [](int gpu) { return gpu >= kTuring; });
    if (usable != gpus.end()) return static_cast<int>(usable - gpus.begin());
    if (name == "auto") return std::nullopt;
  }
  if (index < count && gpus[index] >= kTuring) return index;
  std::string cause = absl::StrCat("this machine has ", count, " CUDA devices, counted from 0");
  if (index < count) {
    cause = absl::StrFormat(
        "the GPU has compute capability %d.%d, and 7.5 (Turing) or later is needed; use --device "
        "cpu",
        gpus[index] / 10, gpus[index] % 10);
  } else if (count == 0) {
    cause =
        at::detail::getCUDAHooks().isBuilt()
            ? "no NVIDIA GPU with a working driver was found; check nvidia-smi, or use --device cpu"
            : "this is the CPU build, without CUDA; run ./run build on a machine with an NVIDIA "
              "driver, or use --device cpu";
  }
  return absl::FailedPreconditionError(absl::StrCat("--device ", name, ": ", cause));
}

}  // namespace

std::string_view PrecisionName(Precision precision) {
  return std::array{"fp32", "bf16", "fp16", "int8"}[static_cast<size_t>(precision)];
}

std::string Compute::Describe() const {
  const std::string where =
      cuda_device.has_value()
          ? absl::StrCat("cuda:", *cuda_device)
          : absl::StrCat(threads, threads == 1 ? " CPU thread" : " CPU threads");
  return absl::StrCat(where, ", ", PrecisionName(precision));
}

Compute Compute::ForScoring(bool calibrated_in_int8) const {
  Compute scoring = *this;
  if (automatic && calibrated_in_int8 && !cuda_device.has_value())
    scoring.precision = Precision::kInt8;
  return scoring;
}

Compute Compute::ForTraining() const {
  Compute training = *this;
  const bool bf16 = precision == Precision::kInt8 ? CpuHasBf16() : has_bf16;
  if (precision != Precision::kFp32)
    training.precision = bf16 ? Precision::kBf16 : Precision::kFp32;
  return training;
}

absl::StatusOr<Compute> ChooseCompute(const ComputeOptions& options) {
  return ChooseComputeAmong(options,
                            options.device == "cpu" ? std::vector<int>() : GpuCapabilities());
}

absl::StatusOr<Compute> ChooseComputeAmong(const ComputeOptions& options,
                                           std::span<const int> gpus) {
  Compute compute{.threads = options.threads > 0 ? options.threads : UsableCores(),
                  .automatic = options.precision == "auto"};
  GW_ASSIGN_OR_RETURN(compute.cuda_device, ChooseDevice(options.device, gpus));
  GW_ASSIGN_OR_RETURN(compute.precision,
                      ChoosePrecision(options.precision, compute.cuda_device.has_value()));

  if (compute.cuda_device.has_value()) {
    compute.has_bf16 = gpus[*compute.cuda_device] >= kAmpere;
    if (compute.precision == Precision::kBf16 && !compute.has_bf16) {
      return absl::FailedPreconditionError(
          "--precision bf16 needs a GPU of compute capability 8.0 (Ampere) or later; use auto");
    }
    // TF32 keeps ten bits of mantissa, too few for what fp32 promises.
    at::globalContext().setAllowTF32CuDNN(false);
    at::globalContext().setDeterministicCuDNN(true);
  }
  return compute;
}

void SetThreadsPerOperation(int threads) {
  at::internal::lazy_init_num_threads();  // Would otherwise run later, and undo the next line.
  at::set_num_threads(threads);
}

}  // namespace glitchwatch
