#ifndef GLITCHWATCH_PROJECT_INIT_INIT_H_
#define GLITCHWATCH_PROJECT_INIT_INIT_H_

#include "project/init/init_options.h"
#include "project/init/init_outcome.h"

namespace glitchwatch {

// Makes a project in the current folder, or whatever the one that is there lacks. Each step keeps
// what it has made, so after a stop or an error the same call goes on from there.
absl::StatusOr<InitOutcome> Init(const InitOptions& options, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_INIT_INIT_H_
