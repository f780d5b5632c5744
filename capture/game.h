#ifndef GLITCHWATCH_CAPTURE_GAME_H_
#define GLITCHWATCH_CAPTURE_GAME_H_

#include <memory>

#include "capture/play_test.h"
#include "capture/recorder.h"
#include "media/recording.h"

namespace glitchwatch {

// Starts the game, and yields its frames as it draws them, which a Recorder keeps. A crash, a hang,
// a failed assertion and a replay that drifts are its incidents. `warn` is told what a user should
// know before playing on.
absl::StatusOr<std::unique_ptr<Recording>> StartGame(const PlayTest& test, const StemChooser& stem,
                                                     const ReadOptions& options,
                                                     std::function<void(std::string_view)> warn);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_GAME_H_
