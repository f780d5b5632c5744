#ifndef GLITCHWATCH_CAPTURE_MUTATE_MUTATE_H_
#define GLITCHWATCH_CAPTURE_MUTATE_MUTATE_H_

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/progress.h"
#include "capture/play_test.h"

namespace glitchwatch {

struct MutateOptions {
  PlayTest game;                               // Its own replay is not used.
  std::vector<std::filesystem::path> replays;  // Played in turn. With none, see PlayFirst.
  std::string keys;                            // For exploring.
  std::filesystem::path output;
  double seconds = 0;  // Of play.
  uint64_t seed = 0;
};

struct Mutated {
  double seconds = 0;
  int64_t stills = 0;                // Faults to learn from.
  std::map<std::string, int> clips;  // Others to be tested on, by their folder in test/.
  int skipped = 0;                   // Mutations that crashed or hung the game.
};

// Plays a game, breaks one thing at a time in its graphics calls, and writes the faults that show
// as a data set, which TrainOptions::faults takes. A request to stop keeps what there is. If
// nothing could be broken, it writes nothing and returns kFailedPrecondition.
absl::StatusOr<Mutated> Mutate(const MutateOptions& options, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_MUTATE_MUTATE_H_
