#ifndef GLITCHWATCH_CAPTURE_INPUT_WINDOW_INPUT_H_
#define GLITCHWATCH_CAPTURE_INPUT_WINDOW_INPUT_H_

#include <optional>
#include <string>

#include "capture/input/x_listener.h"
#include "capture/input/x_sender.h"

namespace glitchwatch {

// The input of one run of a game that does not take it through SDL. It connects to the display only
// if it is used, and does nothing if there is none.
class WindowInput {
 public:
  WindowInput(std::string display, XSender::Display whose)
      : display_(std::move(display)), whose_(whose) {}

  void Give(const GwInputs& inputs);
  // What a person has given since the last call.
  GwInputs Hear();

  // Whether it has found the game's window.
  bool reached() const { return reached_; }
  // How many inputs X had no means to give.
  int64_t missed() const { return missed_; }

 private:
  std::unique_ptr<XDisplay> OpenOnce();

  const std::string display_;
  const XSender::Display whose_;
  std::optional<XSender> sender_;
  std::optional<XListener> listener_;
  bool tried_ = false;
  bool reached_ = false;
  int64_t missed_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_INPUT_WINDOW_INPUT_H_
