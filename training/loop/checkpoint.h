#ifndef GLITCHWATCH_TRAINING_LOOP_CHECKPOINT_H_
#define GLITCHWATCH_TRAINING_LOOP_CHECKPOINT_H_

#include <cstdint>
#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "models/arrays.h"

namespace glitchwatch {

// An unfinished training run.
struct Checkpoint {
  std::string fingerprint;  // Of the footage and the settings. Only the same run may resume.
  int64_t steps = 0;
  double seconds = 0;  // Of work, on those steps.
  Arrays state;
};

std::filesystem::path CheckpointPath(const std::filesystem::path& model);

absl::Status SaveCheckpoint(const Checkpoint& checkpoint, const std::filesystem::path& path);
absl::StatusOr<Checkpoint> LoadCheckpoint(const std::filesystem::path& path);

// The run with this fingerprint, from `path` or from among those set aside, or else a new one. Any
// other at `path` may hold hours of work, and is set aside as PATH.old, PATH.old2 and so on.
absl::StatusOr<Checkpoint> ResumeCheckpoint(const std::filesystem::path& path,
                                            const std::string& fingerprint,
                                            const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_LOOP_CHECKPOINT_H_
