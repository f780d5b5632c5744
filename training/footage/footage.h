#ifndef GLITCHWATCH_TRAINING_FOOTAGE_FOOTAGE_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_FOOTAGE_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "detect/inspectors/config.h"
#include "results/report/triage/known_bugs.h"
#include "training/footage/accepted_moments.h"
#include "training/footage/clip.h"
#include "training/footage/survey.h"

namespace glitchwatch {

// Bug-free footage, cut into clips and split in two. No frame is in both parts.
struct Footage {
  std::vector<Clip> training;
  std::vector<Clip> held_out;  // About a fifth, for calibration.
  std::vector<RuleMoment> rule_moments;
  NormalLines normal_lines;
  ReadOptions reading;  // With which its recordings give the same frames again.
};

struct FootageLimits {
  // Past this, a seeded random sample of the clips is kept. Colour pictures get a fifth more.
  size_t bytes = size_t{1} << 30;
  std::optional<Size> colour_size;
  // Reading fails once it has taken this long.
  std::optional<double> seconds;
  // Its skipped ranges and ignored screens are left out, as is any clip that may show a known bug.
  Config config = Config::Default();
  std::vector<KnownBug> known;
};

absl::StatusOr<Footage> ReadFootage(const Survey& survey, const ModelSpec& spec, uint64_t seed,
                                    const FootageLimits& limits, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_FOOTAGE_H_
