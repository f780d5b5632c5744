#ifndef GLITCHWATCH_CLI_EXPLORE_COMMAND_H_
#define GLITCHWATCH_CLI_EXPLORE_COMMAND_H_

#include "capture/explore/explore.h"
#include "cli/scan_commands.h"

namespace glitchwatch {

struct ExploreCommand {
  Scanning scanning;
  ExploreOptions options;  // Its `scan` and `open_stream` are made from `scanning`.
};

absl::StatusOr<ExitStatus> Run(const ExploreCommand& command, Console& console);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_EXPLORE_COMMAND_H_
