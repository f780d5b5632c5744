#ifndef GLITCHWATCH_CAPTURE_MUTATE_STAGE_H_
#define GLITCHWATCH_CAPTURE_MUTATE_STAGE_H_

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture/mutate/game_copy.h"
#include "capture/replay/replay_player.h"

namespace glitchwatch {

// How one moment of a game is had more than once.
enum class Redrawing : uint8_t {
  kHeldClock,  // The game draws it again. It need not be repeatable, but must go by its clock.
  kCopies,  // Copies of the game get the same input. It may count frames, but must be repeatable.
};

// So many more pictures may be asked for beside the clean one.
inline constexpr size_t kLanes = 2;
// A lane with no order gets no picture. One with kGwNoMutation gets a control.
using Orders = std::array<std::optional<GwMutation>, kLanes>;

struct DrawnMoment {
  Image clean;
  std::array<std::optional<Image>, kLanes> lanes;  // Each has the clean one's size.
  std::vector<GwThing> things;
};

// Plays one replay, and draws each of its moments clean and with mutations.
class Stage {
 public:
  struct Ending {
    std::string fault;         // Empty if the game ended by itself, and well.
    GwMutation mutation = {};  // That it was drawing last.
  };

  // Waits for the first frame. `stop` may be null.
  static absl::StatusOr<std::unique_ptr<Stage>> Start(const PlayTest& test, const Replay& replay,
                                                      Redrawing way, const std::atomic<bool>* stop);

  // Nothing once the game has ended. Past the replay's end, it gets no more input.
  std::optional<DrawnMoment> Draw(const Orders& orders);

  bool replay_finished() const { return player_.finished(); }
  const Ending& ending() const { return ending_; }

 private:
  Stage(const Replay& replay, double timeout_seconds, const std::atomic<bool>* stop)
      : player_(replay), timeout_seconds_(timeout_seconds), stop_(stop) {}
  std::optional<Image> Await(GameCopy& copy, double seconds, const GwMutation& mutation);

  ReplayPlayer player_;
  const double timeout_seconds_;
  const std::atomic<bool>* const stop_;
  std::vector<std::unique_ptr<GameCopy>> copies_;  // The clean one, and then any of the lanes.
  GwReply input_ = {};                             // For the next moment.
  Ending ending_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_MUTATE_STAGE_H_
