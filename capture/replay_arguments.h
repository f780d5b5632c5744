#ifndef GLITCHWATCH_CAPTURE_REPLAY_ARGUMENTS_H_
#define GLITCHWATCH_CAPTURE_REPLAY_ARGUMENTS_H_

#include <string>
#include <vector>

#include "capture/play_test.h"

namespace glitchwatch {

// The arguments of `watch` that play this one test again, for its bugs' tickets. They hold no
// secret of the game's.
std::vector<std::string> ReplayArguments(const PlayTest& test);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_REPLAY_ARGUMENTS_H_
