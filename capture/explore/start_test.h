#ifndef GLITCHWATCH_CAPTURE_EXPLORE_START_TEST_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_START_TEST_H_

#include "capture/game.h"

namespace glitchwatch {

// As StartGame, and plays the test's script if it has one. A script that ends with `explore` goes
// on exploring in this one run, for that line's seconds or else the test's.
absl::StatusOr<std::unique_ptr<Recording>> StartTest(const PlayTest& test, RunSetup setup,
                                                     const ReadOptions& options);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_START_TEST_H_
