#include "capture/grab/window_grabber.h"

#include <poll.h>

#include <algorithm>
#include <chrono>

#include "capture/link/monotonic_clock.h"
#include "frame/image.h"

namespace glitchwatch {
namespace {

constexpr double kSecondsBetweenSearches = 0.2;
constexpr double kLongestGrabberWait = 0.05;
// Motion is so long a run of changes with no longer pause.
constexpr double kSecondsOfMotion = 2;
constexpr double kLongestPauseInMotion = 0.4;

}  // namespace

WindowGrabber::WindowGrabber(std::unique_ptr<XDisplay> display, Options options)
    : display_(std::move(display)),
      options_(std::move(options)),
      begun_(!options_.as_last_resort),
      thread_([this](const std::stop_token& stop) { Work(stop); }) {}

// It stays joined for as long as the window shows, as a game does for as long as it runs.
void WindowGrabber::ChooseWindow() {
  const std::optional<XDisplay::Window> found = display_->FindGameWindow();
  if (found.has_value() && window_.has_value() && found->id == window_->id) return;
  gw_leave(&sender_);
  window_ = found;
  moving_since_.reset();
  if (found.has_value()) display_->Follow(found->id);
}

bool WindowGrabber::IsInMotion(double now) {
  if (!moving_since_.has_value() || now - last_change_ > kLongestPauseInMotion) moving_since_ = now;
  last_change_ = now;
  return now - *moving_since_ >= kSecondsOfMotion;
}

void WindowGrabber::Grab(double now) {
  if (sender_.slots == nullptr) {
    if (!gw_join(&sender_, options_.socket_path.c_str(), window_->process)) return;
    display_->StartFilming(sender_.memory);
  }
  gw_is_due(&sender_, now, options_.rate);
  const std::optional<Size> size = display_->ShownSize();
  if (!size.has_value()) return;
  GwMessage message = {.news = kGwSwapped,
                       .seconds = now,
                       .window = window_->id,
                       .area = static_cast<int64_t>(window_->size.Area())};
  gw_send(&sender_, &message, false);
  if (size->Area() * 4 > kGwSlotBytes || !ValidateSize(*size).ok()) {
    message.news = kGwUnreadable;
    message.detail = kGwTooLarge;
  } else if (const uint8_t* slot = gw_claim_slot(&sender_, &message); slot == nullptr) {
    message.news = kGwLost;
  } else if (display_->Read(*size, slot - sender_.slots)) {
    message.news = kGwPixels;
    message.width = size->width;
    message.height = size->height;
    message.bgra = 1;
  } else {
    gw_free_slot(&sender_, message.slot);
    if (display_->ShownSize() != size) return;  // It has closed or changed, which is no loss.
    message.news = kGwLost;
  }
  gw_send(&sender_, &message, false);
}

void WindowGrabber::Work(const std::stop_token& stop) {
  double next_search = 0;
  while (!stop.stop_requested() && !display_->broken()) {
    if (MonotonicSeconds() >= next_search) {
      ChooseWindow();
      next_search = MonotonicSeconds() + kSecondsBetweenSearches;
    }
    const double now = MonotonicSeconds();
    if (const double early = sender_.next_due - now; early > 0) {
      std::this_thread::sleep_for(
          std::chrono::duration<double>(std::min(early, kLongestGrabberWait)));
    } else if ((display_->TakeChange() || (options_.steadily && sender_.slots != nullptr)) &&
               window_.has_value()) {
      begun_ = begun_ || IsInMotion(now);
      if (begun_) Grab(now);
    } else {
      pollfd wanted = {display_->descriptor(), POLLIN};
      poll(&wanted, 1, static_cast<int>(1000 * kLongestGrabberWait));
    }
  }
  gw_leave(&sender_);
}

}  // namespace glitchwatch
