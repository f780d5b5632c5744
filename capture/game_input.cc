#include "capture/game_input.h"

#include <algorithm>
#include <cmath>

#include "capture/replay_arguments.h"
#include "results/report/pages/diagram.h"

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

ScanInput GameInput(PlayTest test, const Config& config, const GameInputOptions& options) {
  test.longest_screen_seconds = LongestScreenSeconds(config);
  test.log = config.log;
  const auto recorded = std::make_shared<std::filesystem::path>();
  const auto rest = std::make_shared<Rest>();
  const auto stem = [folder = options.output / "recordings", recorded, name = test.name,
                     first = options.number](size_t taken) {
    *recorded = folder / (FileStem(first + taken, name) + ".mp4");  // The last one asked for.
    return folder / recorded->stem();
  };
  const RunSetup setup = {
      .stem = stem,
      .play = std::make_shared<PlayClock>(),
      .shots = std::make_shared<ShotFolder>(options.output / "shots", test.name),
      .warn = options.warn,
      .on_end = [rest](const RunFacts& facts) { *rest = facts.rest; }};
  return {.name = test.name,
          .test_name = test.name,
          .live = true,
          .open = [test, setup, start = options.start](
                      const ReadOptions& reading) { return start(test, setup, reading); },
          .recorded = recorded,
          .replay = ReplayArguments(test),
          .on_result = [play = setup.play](const Result& result) { play->Add(result); },
          .shots = setup.shots,
          .repeatable = test.HasSetInput(),
          .rest = rest};
}

}  // namespace glitchwatch
