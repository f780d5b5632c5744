#ifndef GLITCHWATCH_CAPTURE_EXPLORE_CONTROLS_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_CONTROLS_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "capture/input/hands.h"
#include "frame/pixels.h"

namespace glitchwatch {

// Controls go by their index in the explorer's list, or this for none.
inline constexpr int kNoControl = -1;

// Something that the explorer may do: hold a key or a mouse button, or move the mouse one way.
struct Control {
  enum class Kind : uint8_t { kKey, kTurn, kClick };
  // What games usually have it for. This only sets what is tried first.
  enum class Habit : uint8_t { kMove, kJump, kAct, kConfirm, kBack };

  std::string name;
  Kind kind = Kind::kKey;
  Habit habit = Habit::kAct;
  const Key* key = nullptr;
  int way = 0;  // Of a turn: 1 to the right, or -1.
  MouseButton button = MouseButton::kLeft;
  int opposite = kNoControl;
};

// `list` is as --keys has it, or empty for the usual ones.
absl::StatusOr<std::vector<Control>> ParseControls(std::string_view list);

// What the explorer does between two looks at the game. A route is a row of these, and any row of
// them can be played.
struct Step {
  // In shares of the window's width and height.
  struct Aim {
    float x = 0.5F;
    float y = 0.5F;
  };

  int main = kNoControl;
  int second = kNoControl;  // Held as well, as a jump is with a run.
  bool anew = false;        // The main one is let go first, if it is still down.
  int turn_speed = 0;       // Pixels a frame.
  std::optional<Aim> aim;   // For a click. Without it, the pointer is in the middle.
};

// Steps have the same number of frames at one rate.
int FramesInAStep(int rate);

// Does one frame of the step.
void PlayStep(const Step& step, int frame, int frames, std::span<const Control> controls,
              Size window, Hands& hands);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_CONTROLS_H_
