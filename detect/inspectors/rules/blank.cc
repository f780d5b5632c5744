// The picture is one tone. That is a bug at once if it comes suddenly, and after a fade if it
// lasts.

#include <algorithm>
#include <cmath>

#include "detect/inspectors/inspector.h"
#include "detect/inspectors/picture_facts.h"

namespace glitchwatch::rules::blank {

class Blank final : public Inspector {
 public:
  explicit Blank(Section& section)
      : seconds_(section.Seconds("seconds", 0)),
        faded_seconds_(section.Seconds("after_fade_seconds", 3)) {}

  // The state is how many steps of a fade have come in a row, the time of the last, and, while the
  // picture is blank, how long it may stay so.
  Finding Inspect(const FrameSample& sample, InspectorState& state) const override {
    constexpr double kSuddenChange = 8;
    if (!IsBlank(sample.picture) || sample.reported) {
      // The end of a fade must not count towards the length of the next blank.
      const bool faded = state.size() == 3 && state[2] > seconds_;
      FollowFade(sample, state);
      return {.clears_streak = faded};
    }
    state.resize(std::max<size_t>(state.size(), 2));
    if (state.size() == 2) {
      const bool sudden = sample.previous != nullptr && state[0] < 2 &&
                          MeanChange(sample.picture, *sample.previous) > kSuddenChange;
      state.push_back(sudden ? seconds_ : std::fmax(seconds_, faded_seconds_));
    }
    return {.level = Finding::Level::kWrong,
            .severity = 0.95,
            .look = "blank picture",
            .least_seconds = state[2]};
  }

  OnPurpose on_purpose() const override { return OnPurpose::kLeavingAPicture; }

 private:
  // Towards its end a fade loses much of its contrast at each step, however bright the scene.
  static void FollowFade(const FrameSample& sample, InspectorState& state) {
    constexpr double kStep = 0.85;
    constexpr double kLongestStepSeconds = 0.15;  // Footage may show each frame twice.
    const bool fading = state.size() == 2 && sample.score.time - state[1] <= kLongestStepSeconds;
    if (sample.previous != nullptr &&
        Contrast(sample.picture) < kStep * Contrast(*sample.previous)) {
      state = {fading ? state[0] + 1 : 1, sample.score.time};
    } else if (!fading) {
      state.clear();
    }
  }

  const double seconds_;
  const double faded_seconds_;
};

std::unique_ptr<Inspector> Make(Section& section) { return std::make_unique<Blank>(section); }

}  // namespace glitchwatch::rules::blank
