#include "capture/explore/step_pilot.h"

#include "frame/shrink.h"

namespace glitchwatch {

Pilot::Cue StepPilot::Follow(const Sight& sight, Hands& hands) {
  const Size window = sight.screen.size;
  // From wherever a script has left it.
  if (played_ == 0) hands.PlaceAt({window.width / 2, window.height / 2});
  const int frame = static_cast<int>(played_++ % frames_);
  if (frame == 0)
    step_ = source_({sight.frame, Shrink(sight.screen, kMotionSize, 3), just_before_});
  // Over a whole step, the picture would move too far to be tracked.
  if (frame == frames_ - frames_ / 3) just_before_ = Shrink(sight.screen, kMotionSize, 3);
  if (step_.has_value()) PlayStep(*step_, frame, frames_, controls_, window, hands);
  return {};
}

Rest StepPilot::rest() const {
  const int still = kSecondsUntilStuck - 1;
  return {still, still + (stuck_ ? 0 : static_cast<int>(played_ / rate_))};
}

}  // namespace glitchwatch
