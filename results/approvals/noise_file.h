#ifndef GLITCHWATCH_RESULTS_APPROVALS_NOISE_FILE_H_
#define GLITCHWATCH_RESULTS_APPROVALS_NOISE_FILE_H_

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "detect/baseline/noise.h"

namespace glitchwatch {

// What one approved run has taught of its test's noise lies beside that run, so that it is taken
// back and pruned with it. docs/formats.md describes the file.
std::filesystem::path NoisePath(const std::filesystem::path& run);

// Its times are those of `first`, the test's first approved run. Nothing if there is no such file,
// or if it was written beside another first run.
absl::StatusOr<std::optional<Noise>> LoadNoise(const std::filesystem::path& run,
                                               const std::filesystem::path& first);
absl::Status SaveNoise(const Noise& noise, const std::filesystem::path& run,
                       const std::filesystem::path& first);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_APPROVALS_NOISE_FILE_H_
