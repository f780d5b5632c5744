#ifndef GLITCHWATCH_CLI_FLAGS_H_
#define GLITCHWATCH_CLI_FLAGS_H_

#include <variant>

#include "cli/commands.h"
#include "cli/console.h"

namespace glitchwatch {

// The command to run or, after printing help, the version or a mistake, the status to exit with.
std::variant<Command, ExitStatus> ParseFlags(int argc, const char* const* argv, Console& console);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_FLAGS_H_
