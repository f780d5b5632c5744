#include "cli/watch_command.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "capture/explore/start_test.h"
#include "capture/game_input.h"
#include "capture/secrets/secrets.h"

namespace glitchwatch {

absl::StatusOr<ExitStatus> Run(const WatchCommand& command, Console& console) {
  if (!command.stream.empty())
    return command.scanning.Run(FindInputs({&command.stream, 1}), console);
  std::vector<PlayTest> tests = {command.test};
  if (!command.suite.empty()) {
    GW_ASSIGN_OR_RETURN(tests, LoadSuite(command.suite, command.test));
  } else if (command.test.command.empty()) {
    return absl::InvalidArgumentError(
        "give the game's command after --, or --suite, or --input; see --help");
  } else if (command.test.name.empty()) {
    tests[0].name = std::filesystem::path(Secrets(command.test.command).command()[0]).filename();
  }
  Scanning scanning = command.scanning;
  GW_ASSIGN_OR_RETURN(std::vector<PlayTest> shard, TakeShard(tests, command.shard));
  for (const PlayTest& test : tests) {
    if (std::ranges::count(shard, test.name, &PlayTest::name) == 0)
      scanning.options.other_shards.push_back(test.name);
  }
  tests = std::move(shard);
  if (tests.empty())
    return absl::InvalidArgumentError("--shard: the suite has fewer tests than shards");

  const std::filesystem::path folder = command.scanning.options.output / "recordings";
  const auto warn = [&console](std::string_view text) {
    console.Note(absl::StrCat("warning: ", text));
  };
  std::vector<ScanInput> inputs;
  inputs.reserve(tests.size());
  GW_ASSIGN_OR_RETURN(const Config config, Config::Load(command.scanning.config));
  for (const PlayTest& test : tests) {
    inputs.push_back(
        GameInput(test, config, {scanning.options.output, inputs.size() + 1, warn, StartTest}));
  }
  scanning.jobs = 1;
  // The game needs the other cores.
  if (scanning.compute.threads == 0) scanning.compute.threads = 1;
  absl::StatusOr<ExitStatus> status = scanning.Run(inputs, console);
  if (status.ok() && *status != ExitStatus::kError) console.Print("Recorded: " + folder.string());
  return status;
}

}  // namespace glitchwatch
