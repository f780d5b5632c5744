#ifndef GLITCHWATCH_CAPTURE_EXPLORE_STEP_PILOT_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_STEP_PILOT_H_

#include <functional>
#include <optional>
#include <span>

#include "capture/explore/controls.h"
#include "capture/explore/places.h"
#include "capture/input/pilot.h"

namespace glitchwatch {

// With no control that leads anywhere for this long, the explorer gives a run up. A picture that
// stands still for all of that has frozen.
inline constexpr int kSecondsUntilStuck = 15;

// Plays steps, one after another.
class StepPilot final : public Pilot {
 public:
  // Gives the step that begins at this frame, or nothing at the end.
  using Source = std::function<std::optional<Step>(const StepPictures&)>;

  // `controls` must outlive it.
  StepPilot(std::span<const Control> controls, int rate, Source source)
      : controls_(controls),
        rate_(rate),
        frames_(FramesInAStep(rate)),
        source_(std::move(source)) {}

  Cue Follow(const Sight& sight, Hands& hands) override;
  bool finished() const override { return !step_.has_value(); }
  bool stuck() const override { return stuck_; }
  Rest rest() const override;

  // Otherwise whatever small thing moves may be the player, or a menu's cursor.
  void MarkStuck() { stuck_ = true; }

 private:
  const std::span<const Control> controls_;
  const int rate_;
  const int frames_;  // Of a step.
  const Source source_;
  std::optional<Step> step_{std::in_place};
  Image just_before_;
  bool stuck_ = false;
  int64_t played_ = 0;  // Frames.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_STEP_PILOT_H_
