#ifndef GLITCHWATCH_CAPTURE_REPLAY_REPLAY_PLAYER_H_
#define GLITCHWATCH_CAPTURE_REPLAY_REPLAY_PLAYER_H_

#include <optional>
#include <string>

#include "capture/replay/drift_check.h"
#include "capture/replay/replay_file.h"

namespace glitchwatch {

// Gives a replay's input back, and checks that the game shows what it did then.
class ReplayPlayer {
 public:
  explicit ReplayPlayer(Replay replay)
      : replay_(std::move(replay)), needs_pad_(replay_.UsesPad()) {}

  // Call with every frame. Returns the input for the next.
  GwReply Follow(const Image& picture);

  // The shot that is to be taken from the next frame on, or null.
  const std::string* ShotDue() const;

  const Replay& replay() const { return replay_; }
  bool finished() const { return frames_ >= replay_.frames; }
  // How it went astray, if it did.
  std::optional<std::string> Drift(bool game_gone) const;

 private:
  const Replay replay_;
  const bool needs_pad_;
  DriftCheck drift_;
  int64_t frames_ = 0;
  int64_t frames_waited_ = 0;  // For the thumbnail of the frame that is due.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_REPLAY_REPLAY_PLAYER_H_
