#ifndef GLITCHWATCH_CAPTURE_INPUT_HANDS_H_
#define GLITCHWATCH_CAPTURE_INPUT_HANDS_H_

#include <set>
#include <string_view>

#include "capture/input/keys.h"
#include "capture/link/messages.h"

namespace glitchwatch {

enum class MouseButton : uint8_t { kLeft = 1, kMiddle = 2, kRight = 3 };

// In pixels from the window's top left.
struct WindowPoint {
  int x = 0;
  int y = 0;

  bool operator==(const WindowPoint&) const = default;
};

// A keyboard and a mouse. It turns what is done with them into the inputs that real ones would
// give, one frame's at a time. Pressing what is down, or releasing what is up, gives none.
class Hands {
 public:
  void SetKey(const Key& key, bool down);
  void SetButton(MouseButton button, bool down);
  // Text that no key gives.
  void Type(std::string_view text);
  void Scroll(int right, int up);

  // Puts the pointer there as though it had not moved, which turns no camera.
  void PlaceAt(WindowPoint point);
  void MoveTo(WindowPoint point);
  // Moves the mouse and not the pointer, as when a game has captured it.
  void Turn(int right, int down);

  WindowPoint pointer() const { return pointer_; }
  // Those since the last call.
  GwInputs Take();

 private:
  void Add(const GwInput& input);

  std::set<const Key*> keys_down_;
  int32_t modifiers_ = 0;
  int32_t buttons_ = 0;
  WindowPoint pointer_;
  GwInputs inputs_ = {};
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_INPUT_HANDS_H_
