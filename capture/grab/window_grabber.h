#ifndef GLITCHWATCH_CAPTURE_GRAB_WINDOW_GRABBER_H_
#define GLITCHWATCH_CAPTURE_GRAB_WINDOW_GRABBER_H_

#include <filesystem>
#include <thread>

#include "capture/grab/x_display.h"
#include "capture/link/sender.h"

namespace glitchwatch {

// Films the game's window from outside, on a thread of its own, and sends the frames over the link
// as a game would. It takes one whenever the window has been drawn in, up to the rate.
class WindowGrabber {
 public:
  struct Options {
    std::filesystem::path socket_path;
    int rate = 30;
    // It leaves a window alone until that has been in motion for a while, since a splash screen or
    // a dialog may come before a game that can be hooked.
    bool as_last_resort = false;
    // Once the window has been drawn in, it takes frames at the rate whether they change or not, so
    // that input can go by their numbers.
    bool steadily = false;
  };

  WindowGrabber(std::unique_ptr<XDisplay> display, Options options);
  WindowGrabber(const WindowGrabber&) = delete;
  WindowGrabber& operator=(const WindowGrabber&) = delete;

 private:
  void Work(const std::stop_token& stop);
  void ChooseWindow();
  bool IsInMotion(double now);
  void Grab(double now);

  const std::unique_ptr<XDisplay> display_;
  const Options options_;
  std::optional<XDisplay::Window> window_;
  std::optional<double> moving_since_;
  double last_change_ = 0;
  bool begun_;
  GwSender sender_ = {};
  std::jthread thread_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_GRAB_WINDOW_GRABBER_H_
