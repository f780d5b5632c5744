#ifndef GLITCHWATCH_CAPTURE_GRAB_X_DISPLAY_H_
#define GLITCHWATCH_CAPTURE_GRAB_X_DISPLAY_H_

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "frame/pixels.h"

struct xcb_connection_t;

namespace glitchwatch {

// As much of an X display as filming one of its windows needs. For one thread at a time.
class XDisplay {
 public:
  struct Window {
    uint32_t id = 0;
    pid_t process = 0;
    Size size;
  };

  static absl::StatusOr<std::unique_ptr<XDisplay>> Open(const std::string& name);

  XDisplay(const XDisplay&) = delete;
  XDisplay& operator=(const XDisplay&) = delete;
  ~XDisplay();

  // Readable when something may have been drawn.
  int descriptor() const;
  bool broken() const;
  xcb_connection_t* connection() const { return connection_; }

  // The largest that shows, of the processes that this one has started. No other is ever read.
  std::optional<Window> FindGameWindow();

  // From now on, keeps it whole, under others or off the screen, and notes when it is drawn in.
  void Follow(uint32_t window);
  // Whether the followed window has been drawn in since this last returned true.
  bool TakeChange();

  // `memory` is the file that Read writes to.
  void StartFilming(int memory);
  // Of the followed window. Nothing if it has gone, or is hidden.
  std::optional<Size> ShownSize();
  // Writes the followed window, which has that size, as BGRA at `offset`.
  bool Read(Size size, uint32_t offset);

 private:
  explicit XDisplay(xcb_connection_t* connection) : connection_(connection) {}
  bool IsOnScreen();
  pid_t ProcessOf(uint32_t window);
  void Search(uint32_t parent, int levels, std::optional<Window>& largest);

  xcb_connection_t* const connection_;
  uint32_t followed_ = 0;
  uint32_t damage_ = 0;
  uint32_t segment_ = 0;
  uint32_t pixmap_ = 0;
  int16_t border_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_GRAB_X_DISPLAY_H_
