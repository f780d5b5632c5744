#include "capture/timing/frame_timer.h"

#include <algorithm>
#include <utility>

namespace glitchwatch {

double FrameTimer::Add(const GwMessage& swap) {
  const std::optional<Swap> last =
      std::exchange(last_, Swap{swap.window, swap.seconds, swap.held_seconds, swap.slept_seconds});
  if (!last.has_value()) return 0;
  const double passed = std::max(0.0, swap.seconds - last->seconds);
  // Another window may be another process's, with sums of its own.
  if (swap.window != last->window) return seconds_ += passed;
  // A game that keeps its own pace sleeps less after it was held, and would seem to have sped up.
  const double least =
      mode_ == kGwFreely ? std::min(passed, last_took_) : swap.slept_seconds - last->slept_seconds;
  last_took_ = std::max({0.0, least, passed - (swap.held_seconds - last->held_seconds)});
  return seconds_ += last_took_;
}

}  // namespace glitchwatch
