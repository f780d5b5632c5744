#ifndef GLITCHWATCH_PROJECT_INIT_UNSTEADY_TESTS_H_
#define GLITCHWATCH_PROJECT_INIT_UNSTEADY_TESTS_H_

#include "project/init/init_outcome.h"

namespace glitchwatch {

// Moves the replays among the outcome's unsteady tests out of the project's. If that would leave no
// test, they stay as free play for the model to judge, and the settings say so.
absl::Status DealWithUnsteadyTests(Project& project, InitOutcome& outcome);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_INIT_UNSTEADY_TESTS_H_
