// The picture does not change.

#include "detect/inspectors/inspector.h"
#include "detect/inspectors/picture_facts.h"

namespace glitchwatch::rules::frozen {

class Frozen final : public Inspector {
 public:
  explicit Frozen(Section& section)
      : seconds_(section.Seconds("seconds", 0.9)),
        noise_(static_cast<int>(section.Number("noise", 6, 0, 255))) {}

  Finding Inspect(const FrameSample& sample, InspectorState& state) const override {
    if (sample.previous == nullptr || !IsStill(sample.picture, *sample.previous, noise_) ||
        IsBlank(sample.picture)) {
      state.clear();
      return {};
    }
    if (state.empty()) state = {MeanLevel(sample.picture)};
    if (!KeepsLevel(sample.picture, state[0])) return {};
    return {.level = Finding::Level::kWrong,
            .severity = 0.9,
            .look = "frozen picture",
            .least_seconds = seconds_};
  }

  // So footage that shows each frame twice never makes a long streak.
  double quiet_seconds() const override { return 0; }
  OnPurpose on_purpose() const override { return OnPurpose::kHoldingAPicture; }

 private:
  const double seconds_;
  const int noise_;
};

std::unique_ptr<Inspector> Make(Section& section) { return std::make_unique<Frozen>(section); }

}  // namespace glitchwatch::rules::frozen
