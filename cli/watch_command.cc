#include "cli/watch_command.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "capture/game.h"
#include "capture/secrets/secrets.h"
#include "cli/history/replay_arguments.h"
#include "detect/report/pages/diagram.h"

namespace glitchwatch {
namespace {

// For how long a game may show no play, with time for a fade, before the configuration objects.
double LongestScreenSeconds(const Config& config) {
  double longest = 0;
  for (const Screen& screen : config.screens) longest = std::max(longest, screen.longest_seconds());
  for (const Config::Skip& skip : config.skips)
    longest += std::isfinite(skip.to) ? skip.to - skip.from : 0;
  return longest + 2 * config.fade_seconds;
}

}  // namespace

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
  GW_ASSIGN_OR_RETURN(const Config config, Config::Load(command.scanning.config));
  for (PlayTest& test : tests) {
    test.longest_screen_seconds = LongestScreenSeconds(config);
    test.log = config.log;
    const auto recorded = std::make_shared<std::filesystem::path>();
    const auto stem = [folder, recorded, name = test.name,
                       first = inputs.size() + 1](size_t taken) {
      *recorded = folder / (FileStem(first + taken, name) + ".mp4");  // The last one asked for.
      return folder / recorded->stem();
    };
    const RunSetup setup = {
        stem, std::make_shared<PlayClock>(),
        std::make_shared<ShotFolder>(scanning.options.output / "shots", test.name), warn};
    inputs.push_back(
        {.name = test.name,
         .test_name = test.name,
         .live = true,
         .open = [test,
                  setup](const ReadOptions& options) { return StartGame(test, setup, options); },
         .recorded = recorded,
         .replay = ReplayArguments(test),
         .on_result = [play = setup.play](const Result& result) { play->Add(result); },
         .shots = setup.shots,
         .repeatable = !test.replay.empty() || !test.record_input.empty()});
  }
  scanning.jobs = 1;
  // The game needs the other cores.
  if (scanning.compute.threads == 0) scanning.compute.threads = 1;
  absl::StatusOr<ExitStatus> status = scanning.Run(inputs, console);
  if (status.ok() && *status != ExitStatus::kError) console.Print("Recorded: " + folder.string());
  return status;
}

}  // namespace glitchwatch
