#include "cli/server_commands.h"

#include <memory>
#include <mutex>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/files/atomic_file.h"
#include "base/keys/token_file.h"
#include "base/status.h"
#include "eval/timing/load_report.h"
#include "server/server.h"

namespace glitchwatch {

namespace {

absl::StatusOr<ExitStatus> BenchStages(const BenchCommand& command, Console& console) {
  StageOptions options = command.stages;
  options.input = command.load.input;
  options.seconds = command.seconds.value_or(options.seconds);
  GW_ASSIGN_OR_RETURN(const StageResult result, MeasureStages(options, console.progress()));
  for (const std::string& line : result.Table()) console.Print(line);
  if (!command.json.empty()) GW_RETURN_IF_ERROR(WriteFileAtomically(command.json, result.Json()));
  return ExitStatus::kSuccess;
}

}  // namespace

absl::StatusOr<Client> Remote::Connect() const {
  ClientOptions options = client;
  if (!token_file.empty()) {
    GW_ASSIGN_OR_RETURN(const std::vector<std::string> tokens, ReadTokenFile(token_file));
    options.token = tokens.front();
  }
  return Client::Connect(address, options);
}

absl::StatusOr<StreamOpener> Remote::Opener(Console& console) const {
  struct Shared {
    StreamOptions options;
    std::mutex mutex;
  };
  GW_ASSIGN_OR_RETURN(const Client connected, Connect());
  return [connected, shared = std::make_shared<Shared>(stream), patience = stream.reconnect_seconds,
          &console](const StreamRequest& request, ResultCallback on_result) {
    std::unique_lock lock(shared->mutex);
    StreamOptions options = shared->options;
    if (!options.model_hash.empty()) lock.unlock();
    options.name = request.name;
    options.tags = request.tags;
    options.heat_maps = request.heat_maps;
    options.judges_log_and_text = true;
    options.on_reconnect = [&console, name = request.name](const absl::Status& cause) {
      console.Note(absl::StrCat(name, ": reconnected after: ", cause.message()));
    };
    absl::StatusOr<std::unique_ptr<FrameStream>> opened =
        connected.OpenStream(options, std::move(on_result));
    if (!lock.owns_lock()) return opened;
    // If none could be had, the other streams have waited as long already.
    shared->options.reconnect_seconds = opened.ok() ? patience : 0;
    if (opened.ok()) {
      shared->options.model = (*opened)->model().name;
      shared->options.model_hash = (*opened)->model().hash;
      shared->options.false_alarms_per_hour = (*opened)->thresholds().false_alarms_per_hour;
    }
    return opened;
  };
}

absl::StatusOr<ExitStatus> Run(const ServeCommand& command, Console& console) {
  ServerOptions options = command.options;
  options.log = [&console](const std::string& line) {
    console.Note(absl::FormatTime("%Y-%m-%dT%H:%M:%SZ ", absl::Now(), absl::UTCTimeZone()) + line);
  };
  GW_ASSIGN_OR_RETURN(std::unique_ptr<Server> server, Server::Start(options));
  if (!server->address().IsLocal() && options.security.certificate.empty())
    options.log("warning: there is no TLS, so what clients send crosses the network in the clear");
  console.Print("Listening on " + server->address().Text());
  if (server->metrics_address().has_value())
    console.Print(
        absl::StrCat("Metrics at http://", server->metrics_address()->Text(), "/metrics"));
  while (!console.progress().StopRequested()) absl::SleepFor(absl::Milliseconds(50));
  options.log(absl::StrFormat("stopping; open streams have %g seconds", options.drain_seconds));
  server.reset();
  options.log("stopped");
  return ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> Run(const HealthCommand& command, Console& console) {
  GW_ASSIGN_OR_RETURN(const Client client, command.remote.Connect());
  GW_RETURN_IF_ERROR(client.CheckHealth());
  console.Print("Ready.");
  // A probe need not have a token.
  for (const ModelInfo& model : client.ListModels().value_or(std::vector<ModelInfo>())) {
    console.Print(absl::StrFormat("%.12s  %dx%d  %s", model.hash, model.input_size.width,
                                  model.input_size.height, model.name));
  }
  return ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> Run(const BenchCommand& command, Console& console) {
  if (!command.json.empty()) GW_RETURN_IF_ERROR(PrepareToWrite(command.json));
  if (command.remote.address.empty()) return BenchStages(command, console);
  LoadOptions options = command.load;
  options.seconds = command.seconds.value_or(options.seconds);
  options.stream = command.remote.stream;
  GW_ASSIGN_OR_RETURN(
      const LoadResult result,
      GenerateLoad([&command] { return command.remote.Connect(); }, options, console.progress()));
  for (const std::string& line : LoadTable(options, result)) console.Print(line);
  if (!command.json.empty())
    GW_RETURN_IF_ERROR(WriteFileAtomically(command.json, LoadJson(options, result)));
  if (!result.failures.empty()) return result.failures.front();
  if (result.scored != result.sent)
    return absl::DataLossError("not every frame was scored exactly once");
  return ExitStatus::kSuccess;
}

}  // namespace glitchwatch
