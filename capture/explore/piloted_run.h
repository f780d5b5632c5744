#ifndef GLITCHWATCH_CAPTURE_EXPLORE_PILOTED_RUN_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_PILOTED_RUN_H_

#include <memory>

#include "capture/game_input.h"
#include "capture/script/script.h"

namespace glitchwatch {

// A run of the game from a new home: the script, and then a pilot. It is recorded as a replay.
struct PilotedRun {
  PlayTest test;
  std::shared_ptr<const Script> script;  // May be null.

  // `facts` is set when it ends.
  ScanInput Input(const Config& config, GameInputOptions options, std::shared_ptr<Pilot> pilot,
                  std::shared_ptr<RunFacts> facts) const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_PILOTED_RUN_H_
