#ifndef GLITCHWATCH_CLI_COMMAND_H_
#define GLITCHWATCH_CLI_COMMAND_H_

#include <functional>

#include "absl/status/statusor.h"
#include "cli/console.h"
#include "cli/exit_status.h"

namespace glitchwatch {

// A command with its flags, ready to run.
using Command = std::function<absl::StatusOr<ExitStatus>(Console&)>;

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_COMMAND_H_
