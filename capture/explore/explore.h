#ifndef GLITCHWATCH_CAPTURE_EXPLORE_EXPLORE_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_EXPLORE_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "capture/explore/coverage.h"
#include "capture/play_test.h"
#include "scan/scan.h"

namespace glitchwatch {

struct ExploreOptions {
  // The game and how it is run: `command`, and if wanted `script`, `headless`, `home`, `rate`,
  // `folder`, `capture`, `timeout_seconds` and `log_files`.
  PlayTest test;
  double seconds = 60;  // Of play. The script, blank pictures and ignored screens do not count.
  uint64_t seed = 1;
  std::string keys;  // Such as "left,right,space". Empty for the usual ones.
  // Further play, to shorten the way to each bug. By default as long again.
  std::optional<double> hunt_seconds;

  // Only `output` must be set. With no `open_stream` the play is recorded and not judged, so there
  // is no report and no hunt.
  ScanOptions scan{.config = Config::Default()};
  StreamOpener open_stream;
};

// One run of the game, from its start. Its replay needs the same `home` as the exploring had.
struct Route {
  std::string name;  // As a test.
  std::filesystem::path replay;
  std::filesystem::path recording;
  double seconds = 0;
  bool faulty = false;  // It crashed, hung or failed an assertion, or showed a bug.
};

struct ShortestReplay {
  std::string look;  // Of the bug.
  std::filesystem::path replay;
  double seconds = 0;
};

struct Explored {
  std::vector<Route> routes;    // Between them they show every place and every bug that was found.
  std::filesystem::path suite;  // It has a test for each.
  PlaceCoverage coverage;
  std::filesystem::path coverage_picture;
  std::vector<std::string> working_controls;  // Those that found most, the best first.
  std::vector<ShortestReplay> shortest;
  Summary summary;  // Of every run, if they were judged.
};

// Plays a game from its pictures, starting it as often as need be, and writes the output folder
// that docs/exploring.md describes. After a request to stop, it returns what it has found so far.
// If play is judged, a run that fails is in the summary, and may leave no routes; otherwise it is
// an error.
absl::StatusOr<Explored> Explore(const ExploreOptions& options, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_EXPLORE_H_
