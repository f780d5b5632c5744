#ifndef GLITCHWATCH_RESULTS_APPROVALS_NOISE_LEARNING_H_
#define GLITCHWATCH_RESULTS_APPROVALS_NOISE_LEARNING_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "detect/baseline/noise.h"
#include "detect/inspectors/config.h"

namespace glitchwatch {

// A test's approved recordings. The first sets the times of its noise.
struct ApprovedRuns {
  std::vector<std::filesystem::path> files;
  bool kept = false;  // They are in a folder that `approve` keeps, so their noise is kept too.
};

struct TestNoise {
  Noise noise;
  std::vector<std::string> notes;  // Of approved runs that do not play as the first does.
};

// All that is known: how each further run differs from the first, and what passing runs have shown.
absl::StatusOr<TestNoise> NoiseOf(const ApprovedRuns& runs, const Config& config,
                                  const Progress& progress);

// Keeps what a passing run has shown, of its noise: what goes both ways, and that the test is
// loose.
absl::Status LearnFromPassingRun(const ApprovedRuns& runs, const Noise& seen);

// Moves what is known of a test to the runs that are to take the place of its approved ones.
absl::Status CarryNoiseOver(const ApprovedRuns& from, const ApprovedRuns& to,
                            const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_APPROVALS_NOISE_LEARNING_H_
