#ifndef GLITCHWATCH_CAPTURE_INPUT_X_DEVICES_H_
#define GLITCHWATCH_CAPTURE_INPUT_X_DEVICES_H_

#include <map>
#include <memory>
#include <optional>

#include "capture/grab/x_display.h"
#include "capture/input/hands.h"

namespace glitchwatch {

// What can be asked of an X display's keyboard and pointer, as a game's window sees them.
class XDevices {
 public:
  struct Pointer {
    WindowPoint in_window;
    WindowPoint on_screen;
    uint32_t root = 0;
  };

  explicit XDevices(std::unique_ptr<XDisplay> display);

  xcb_connection_t* connection() const { return display_->connection(); }
  std::optional<XDisplay::Window> FindGameWindow() { return display_->FindGameWindow(); }

  // X's number for a key, or 0 if the keyboard lacks it; and the key of a number, or null.
  uint8_t CodeOf(const Key& key) const;
  const Key* KeyOf(uint8_t code) const;

  // Nothing if the window has gone.
  std::optional<Pointer> PointerIn(uint32_t window) const;
  // Whether that point of the screen shows the window, and no other lies over it.
  bool Shows(uint32_t window, uint32_t root, WindowPoint on_screen) const;
  // Whether what is typed now goes to the window.
  bool HasFocus(uint32_t window) const;

 private:
  const std::unique_ptr<XDisplay> display_;
  std::map<uint8_t, const Key*> keys_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_INPUT_X_DEVICES_H_
