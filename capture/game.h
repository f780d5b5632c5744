#ifndef GLITCHWATCH_CAPTURE_GAME_H_
#define GLITCHWATCH_CAPTURE_GAME_H_

#include <memory>

#include "capture/input/pilot.h"
#include "capture/play_test.h"
#include "capture/recorder.h"
#include "capture/timing/play_clock.h"
#include "capture/verdict.h"
#include "media/pictures/shot_folder.h"
#include "media/recording.h"

namespace glitchwatch {

// What a run shares with whoever scans it.
struct RunSetup {
  StemChooser stem;
  std::shared_ptr<PlayClock> play;  // It must be given the results of the frames.
  std::shared_ptr<ShotFolder> shots;
  std::function<void(std::string_view)> warn;  // Told what a user should know before playing on.
  std::function<void(const RunFacts&)> on_end;
  std::shared_ptr<Pilot> pilot;  // If set, it plays, at the test's rate.
};

// Starts the game, and yields its frames as it draws them, which a Recorder keeps. A crash, a hang,
// a failed assertion and a replay that drifts are its incidents.
absl::StatusOr<std::unique_ptr<Recording>> StartGame(const PlayTest& test, RunSetup setup,
                                                     const ReadOptions& options);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_GAME_H_
