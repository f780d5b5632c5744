// The picture is one tone. That is a bug at once if it comes suddenly, and after a fade if it
// lasts.

#include <cmath>

#include "detect/inspectors/inspector.h"
#include "detect/inspectors/picture_facts.h"

namespace glitchwatch::rules::blank {

class Blank final : public Inspector {
 public:
  explicit Blank(Section& section)
      : seconds_(section.Seconds("seconds", 0)),
        faded_seconds_(section.Seconds("after_fade_seconds", 3)) {}

  // While the picture is blank, the state is how long it may stay so.
  Finding Inspect(const FrameSample& sample, InspectorState& state) const override {
    constexpr double kSuddenChange = 8;
    if (!IsBlank(sample.picture)) {
      // The end of a fade must not count towards the length of the next blank.
      const bool faded = !state.empty() && state.front() > seconds_;
      state.clear();
      return {.clears_streak = faded};
    }
    if (state.empty()) {
      const bool sudden = sample.previous != nullptr && !sample.fade.LedToBlank() &&
                          MeanChange(sample.picture, *sample.previous) > kSuddenChange;
      state = {sudden ? seconds_ : std::fmax(seconds_, faded_seconds_)};
    }
    return {.level = Finding::Level::kWrong,
            .severity = 0.95,
            .look = "blank picture",
            .least_seconds = state.front()};
  }

  OnPurpose on_purpose() const override { return OnPurpose::kLeavingAPicture; }
  bool yields_to_model() const override { return true; }

 private:
  const double seconds_;
  const double faded_seconds_;
};

std::unique_ptr<Inspector> Make(Section& section) { return std::make_unique<Blank>(section); }

}  // namespace glitchwatch::rules::blank
