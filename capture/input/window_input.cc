#include "capture/input/window_input.h"

#include <utility>

namespace glitchwatch {

std::unique_ptr<XDisplay> WindowInput::OpenOnce() {
  if (std::exchange(tried_, true)) return nullptr;
  absl::StatusOr<std::unique_ptr<XDisplay>> display = XDisplay::Open(display_);
  return display.ok() ? *std::move(display) : nullptr;
}

void WindowInput::Give(const GwInputs& inputs) {
  if (inputs.count == 0) return;
  if (std::unique_ptr<XDisplay> display = OpenOnce()) sender_.emplace(std::move(display), whose_);
  const std::optional<int> missed = sender_.has_value() ? sender_->Send(inputs) : std::nullopt;
  reached_ |= missed.has_value();
  missed_ += missed.value_or(0);
}

GwInputs WindowInput::Hear() {
  if (std::unique_ptr<XDisplay> display = OpenOnce()) listener_.emplace(std::move(display));
  const std::optional<GwInputs> heard = listener_.has_value() ? listener_->Take() : std::nullopt;
  reached_ |= heard.has_value();
  return heard.value_or(GwInputs());
}

}  // namespace glitchwatch
