// The whole picture's brightness swings up and down too often. This is no photosensitivity test.

#include <cmath>

#include "detect/inspectors/inspector.h"
#include "detect/inspectors/picture_facts.h"

namespace glitchwatch::rules::flashing {

class Flashing final : public Inspector {
 public:
  explicit Flashing(Section& section)
      : most_swings_(2 * section.Number("per_second", 3, 1, 15)),
        swing_(section.Number("swing", 0.1, 0.001, 1)) {}

  // The state is the last extreme of brightness, the direction that led to it, and the times of
  // the last second's turns.
  Finding Inspect(const FrameSample& sample, InspectorState& state) const override {
    // In light, not gray levels: gunfire in a dark room is many levels and little light.
    const double level = std::pow(MeanLevel(sample.picture) / 255, 2.2);
    if (state.size() < 2) state = {level, 0};
    const double change = level - state[0];
    if (change * state[1] > 0) state[0] = level;
    if (change * state[1] > 0 || std::abs(change) < swing_) return {};
    state[0] = level;
    state[1] = change;
    state.push_back(sample.score.time);
    const auto too_many = [&] { return static_cast<double>(state.size() - 2) > most_swings_; };
    while (sample.score.time - state[2] > 0.99) state.erase(state.begin() + 2);
    const bool flashing = too_many();
    if (flashing) state.erase(state.begin() + 2);
    // Every turn joins the streak, so that the event starts where the flashing did.
    return {.level = Finding::Level::kWrong,
            .severity = 0.9,
            .look = "flashing",
            .least_seconds = flashing ? 0 : HUGE_VAL};
  }

  double quiet_seconds() const override { return 3 / most_swings_; }
  OnPurpose on_purpose() const override { return OnPurpose::kLeavingAPicture; }

 private:
  const double most_swings_;
  const double swing_;
};

std::unique_ptr<Inspector> Make(Section& section) { return std::make_unique<Flashing>(section); }

}  // namespace glitchwatch::rules::flashing
