#ifndef GLITCHWATCH_CAPTURE_TIMING_FRAME_TIMER_H_
#define GLITCHWATCH_CAPTURE_TIMING_FRAME_TIMER_H_

#include <optional>

#include "capture/link/messages.h"

namespace glitchwatch {

// The real time that a game's frames take, as they would without `watch`: less the time for which
// it was held back, and no less than the sleeps that a fixed clock spared it.
class FrameTimer {
 public:
  explicit FrameTimer(GwMode mode) : mode_(mode) {}

  // Call with each swap, or with each frame that is read. Returns the seconds since the first.
  double Add(const GwMessage& swap);

 private:
  struct Swap {
    uint64_t window;
    double seconds, held_seconds, slept_seconds;
  };

  const GwMode mode_;
  std::optional<Swap> last_;
  double last_took_ = 0;
  double seconds_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_TIMING_FRAME_TIMER_H_
