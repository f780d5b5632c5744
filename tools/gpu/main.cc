// gpu_check test [GoogleTest's flags]: the scorers' and the trainer's tests, on the CPU and any
// GPU. gpu_check serve|speed|paper DEVICE SECONDS: prints rows of run.sh's table.
#include <sys/resource.h>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "eval/timing/network_speed.h"
#include "gtest/gtest.h"
#include "tools/gpu/serve.h"

namespace glitchwatch {
namespace {

absl::StatusOr<std::vector<Speed>> Measure(std::string_view step, const Compute& compute,
                                           double seconds) {
  const bool gpu = compute.cuda_device.has_value();
  if (step == "serve") {
    GW_ASSIGN_OR_RETURN(const Model model, UntrainedModel({}, {320, 240}, gpu ? 2000 : 50));
    return ServeStreams(model, compute, 64, 5 * seconds);
  }
  // At its full size, the paper's network takes a CPU seconds for each window.
  const int side = gpu ? 256 : 32;
  GW_ASSIGN_OR_RETURN(
      const Model model,
      UntrainedModel(step == "paper"
                         ? ModelSpec{Architecture::kPaper, {side, side}, 1, gpu ? 10 : 2}
                         : ModelSpec()));
  return MeasureNetwork(model, compute, seconds);
}

absl::Status PrintRows(std::string_view step, const std::string& device, double seconds) {
  GW_ASSIGN_OR_RETURN(const Compute chosen, ChooseCompute({.device = device}));
  const Compute compute = chosen.ForScoring(/*calibrated_in_int8=*/step != "paper");
  GW_ASSIGN_OR_RETURN(std::vector<Speed> speeds, Measure(step, compute, seconds));
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  speeds.push_back({"host_memory", static_cast<double>(usage.ru_maxrss) / 1024, "MiB"});
  for (const Speed& speed : speeds) {
    absl::PrintF("| %s (%s) | %s | %.1f %s |\n", step, compute.Describe(), speed.name, speed.value,
                 speed.unit);
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace glitchwatch

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc == 2 && argv[1] == std::string_view("test")) return RUN_ALL_TESTS();
  double seconds = 0;
  const absl::Status measured =
      argc == 4 && absl::SimpleAtod(argv[3], &seconds)
          ? glitchwatch::PrintRows(argv[1], argv[2], seconds)
          : absl::InvalidArgumentError("the arguments are test, or STEP DEVICE SECONDS");
  if (!measured.ok()) absl::FPrintF(stderr, "error: %s\n", measured.message());
  return measured.ok() ? 0 : 2;
}
