#ifndef GLITCHWATCH_CAPTURE_GAME_INPUT_H_
#define GLITCHWATCH_CAPTURE_GAME_INPUT_H_

#include <functional>

#include "capture/game.h"
#include "detect/inspectors/config.h"
#include "scan/scan_input.h"

namespace glitchwatch {

using GameStarter = std::function<absl::StatusOr<std::unique_ptr<Recording>>(
    const PlayTest&, RunSetup, const ReadOptions&)>;

// Where a run of a game stands among those of one scan.
struct GameInputOptions {
  std::filesystem::path output;  // Its recording and its shots go below this.
  size_t number = 1;
  std::function<void(std::string_view)> warn;
  GameStarter start = StartGame;
};

// A run of a game as something to scan. The game starts when it is opened.
ScanInput GameInput(PlayTest test, const Config& config, const GameInputOptions& options);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_GAME_INPUT_H_
