#ifndef GLITCHWATCH_CLI_BASELINE_APPROVE_COMMAND_H_
#define GLITCHWATCH_CLI_BASELINE_APPROVE_COMMAND_H_

#include <optional>

#include "cli/command.h"
#include "results/approvals/store/approve.h"

namespace glitchwatch {

struct ApproveCommand {
  ApproveOptions options;
  // With either of these there are no results, and what stands in their place is a test.
  bool undo = false;
  std::optional<double> prune_days;
};

absl::StatusOr<ExitStatus> Run(const ApproveCommand& command, Console& console);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_BASELINE_APPROVE_COMMAND_H_
