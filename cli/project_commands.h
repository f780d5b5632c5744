#ifndef GLITCHWATCH_CLI_PROJECT_COMMANDS_H_
#define GLITCHWATCH_CLI_PROJECT_COMMANDS_H_

#include "cli/command.h"
#include "project/check/check.h"
#include "project/init/init_options.h"
#include "project/review/http_server.h"

namespace glitchwatch {

struct ReviewCommand {
  HttpServer::Options options;
};

absl::StatusOr<ExitStatus> Run(const InitOptions& options, Console& console);
absl::StatusOr<ExitStatus> Run(const CheckOptions& options, Console& console);
absl::StatusOr<ExitStatus> Run(const ReviewCommand& command, Console& console);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_PROJECT_COMMANDS_H_
