#ifndef GLITCHWATCH_CAPTURE_INPUT_X_LISTENER_H_
#define GLITCHWATCH_CAPTURE_INPUT_X_LISTENER_H_

#include <map>
#include <memory>
#include <optional>

#include "capture/input/x_devices.h"

struct xcb_input_raw_button_press_event_t;  // NOLINT(readability-identifier-naming)

namespace glitchwatch {

// Hears what a person gives a game through its X window, for one that does not take it through
// SDL. What is typed or clicked in any other window is dropped.
class XListener {
 public:
  explicit XListener(std::unique_ptr<XDisplay> display);

  // Since the last call. Nothing if the game has no window.
  std::optional<GwInputs> Take();

 private:
  void HearMotion(const xcb_input_raw_button_press_event_t& event);
  void HearButton(uint32_t button, bool down);
  bool IsTablet(uint16_t device);
  void FollowPointer(const XDevices::Pointer& now);

  XDevices devices_;
  Hands hands_;
  std::map<uint16_t, bool> tablets_;  // By device: it tells where it is, and not how it has moved.
  double moved_x_ = 0;                // By the mouse, since the pointer was last followed.
  double moved_y_ = 0;
  std::optional<WindowPoint> last_seen_;
  bool was_focused_ = false;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_INPUT_X_LISTENER_H_
