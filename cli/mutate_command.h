#ifndef GLITCHWATCH_CLI_MUTATE_COMMAND_H_
#define GLITCHWATCH_CLI_MUTATE_COMMAND_H_

#include "capture/mutate/mutate.h"
#include "cli/command.h"

namespace glitchwatch {

struct MutateCommand {
  MutateOptions options;
};

absl::StatusOr<ExitStatus> Run(const MutateCommand& command, Console& console);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_MUTATE_COMMAND_H_
