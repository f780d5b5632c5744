#ifndef GLITCHWATCH_CAPTURE_INPUT_X_SENDER_H_
#define GLITCHWATCH_CAPTURE_INPUT_X_SENDER_H_

#include <memory>
#include <optional>

#include "capture/input/x_devices.h"

namespace glitchwatch {

// Gives input to a game through its X window, for one that does not take it through SDL.
class XSender {
 public:
  enum class Display : uint8_t {
    // Nothing else is on it, so input comes from devices, as a person's does (XTEST).
    kOwn,
    // Each event is addressed to the game's window, and so can reach no other.
    kShared,
  };

  XSender(std::unique_ptr<XDisplay> display, Display whose);

  // Returns once the server has them, with how many X has no means to give, such as a
  // controller's. Nothing if the game has no window.
  std::optional<int> Send(const GwInputs& inputs);

 private:
  void TakeUp(const XDisplay::Window& window);
  bool SendOne(const GwInput& input, bool after_key);
  bool SendKey(const GwInput& input);
  void SendMotion(const GwInput& input);
  void SendButton(const GwInput& input);
  void SendWheel(int clicks, uint8_t forwards, uint8_t backwards);
  void MovePointer(WindowPoint to, bool as_a_turn);
  void Emit(uint8_t type, uint8_t detail);
  bool IsPointerDisplaced() const { return pointer_.in_window != left_at_; }

  XDevices devices_;
  const Display whose_;
  XDisplay::Window window_;
  XDevices::Pointer pointer_;
  WindowPoint left_at_;                 // Where the pointer was last put.
  std::optional<WindowPoint> claimed_;  // Where the last input said that it was.
  uint16_t state_ = 0;                  // X's mask of the modifiers and buttons that are down.
  uint32_t time_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_INPUT_X_SENDER_H_
