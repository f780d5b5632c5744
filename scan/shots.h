#ifndef GLITCHWATCH_SCAN_SHOTS_H_
#define GLITCHWATCH_SCAN_SHOTS_H_

// The named screenshots that a game asks for as it plays. Each is a test of its own.

#include <span>
#include <vector>

#include "results/report/summary.h"
#include "scan/scan.h"

namespace glitchwatch {

// Changes the results of a game for the shots that it took: it may stand still for them and, if it
// does not play the same each time, it needs no other baseline.
void AllowForShots(const ScanInput& game, InputSummary& summary);

// Takes out the stillness that the game's own input explains, as when a script waits, with a note.
void AllowForRests(const ScanInput& game, InputSummary& summary);

// How shots are scanned, if their games were with these options.
ScanOptions OptionsForShots(ScanOptions options);

// An input for each shot that the games took. `played` has their results, in the same order. A shot
// that is approved, and that a game played to its end without taking, has nothing to open.
std::vector<ScanInput> ShotInputs(std::span<const ScanInput> games,
                                  std::span<const InputSummary> played,
                                  std::span<const std::string> approved);

// The model and the rules have seen a shot as a frame of its game, so this only counts it.
absl::StatusOr<std::unique_ptr<FrameStream>> OpenShotStream(const StreamRequest& request,
                                                            ResultCallback on_result);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SCAN_SHOTS_H_
