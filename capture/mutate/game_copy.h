#ifndef GLITCHWATCH_CAPTURE_MUTATE_GAME_COPY_H_
#define GLITCHWATCH_CAPTURE_MUTATE_GAME_COPY_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture/link/mutation_board.h"
#include "capture/replay/replay_file.h"
#include "capture/running_game.h"

namespace glitchwatch {

// One running copy of a game with the mutator in it. It draws a frame only when it is told to.
class GameCopy {
 public:
  // It draws its first frame unasked.
  static absl::StatusOr<std::unique_ptr<GameCopy>> Start(PlayTest test, const Replay& replay);

  GameCopy(const GameCopy&) = delete;
  GameCopy& operator=(const GameCopy&) = delete;
  ~GameCopy();

  // Each follows a frame that Await has given. The second has the same moment drawn again.
  void DrawNext(const GwReply& input, const GwMutation& mutation);
  void DrawAgain(const GwMutation& mutation);

  // The frame, in RGB. Nothing if the game has ended, or has been silent for that long.
  std::optional<Image> Await(double seconds, const std::atomic<bool>* stop);

  // What the last frame was drawn with, in order.
  std::vector<GwThing> Things() const;
  // For when Await has given nothing. Ends the game and says why, such as "crashed (Aborted)".
  // Empty if it ended well.
  std::string End();
  const std::string& last_line() const { return last_line_; }

 private:
  explicit GameCopy(const PlayTest& test) : log_(test) {}
  absl::Status MapBoard();
  void Draw(const GwReply& input, const GwMutation& mutation, bool clock_held);

  RunLog log_;
  std::string last_line_;
  std::unique_ptr<RunningGame> game_;
  GwBoard* board_ = nullptr;
  GwReply no_input_ = {};
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_MUTATE_GAME_COPY_H_
