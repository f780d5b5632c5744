#ifndef GLITCHWATCH_CAPTURE_MUTATE_FIRST_PLAY_H_
#define GLITCHWATCH_CAPTURE_MUTATE_FIRST_PLAY_H_

#include <filesystem>
#include <vector>

#include "capture/mutate/mutate.h"

namespace glitchwatch {

// For a game with no replay: explores it if it is headless or has a script or keys, and otherwise
// has a person play it. It is not broken meanwhile, and has a home folder of its own. Returns the
// replays, which are kept with their recordings in the folder play of the output.
absl::StatusOr<std::vector<std::filesystem::path>> PlayFirst(const MutateOptions& options,
                                                             const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_MUTATE_FIRST_PLAY_H_
