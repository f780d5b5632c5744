#ifndef GLITCHWATCH_CLI_EXIT_STATUS_H_
#define GLITCHWATCH_CLI_EXIT_STATUS_H_

#include <cstdint>

namespace glitchwatch {

// `git bisect run` skips a commit on kCannotTell.
enum class ExitStatus : uint8_t { kSuccess = 0, kBugsFound = 1, kError = 2, kCannotTell = 125 };

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_EXIT_STATUS_H_
