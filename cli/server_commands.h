#ifndef GLITCHWATCH_CLI_SERVER_COMMANDS_H_
#define GLITCHWATCH_CLI_SERVER_COMMANDS_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "cli/console.h"
#include "cli/exit_status.h"
#include "client/client.h"
#include "eval/timing/load.h"
#include "eval/timing/stage_speed.h"
#include "scan/scan.h"
#include "server/options.h"

namespace glitchwatch {

// How a command reaches a server.
struct Remote {
  std::string address;
  ClientOptions client;
  std::filesystem::path token_file;  // Its first token is sent.
  StreamOptions stream;

  absl::StatusOr<Client> Connect() const;
  // Every stream gets the model and the thresholds that the first one got.
  absl::StatusOr<StreamOpener> Opener(Console& console) const;
};

struct ServeCommand {
  ServerOptions options;
};

struct HealthCommand {
  Remote remote = {.address = std::string(kDefaultAddress)};
};

struct BenchCommand {
  Remote remote;
  LoadOptions load;     // With a server,
  StageOptions stages;  // and without.
  std::optional<double> seconds;
  std::filesystem::path json;
};

absl::StatusOr<ExitStatus> Run(const ServeCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const HealthCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const BenchCommand& command, Console& console);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_SERVER_COMMANDS_H_
