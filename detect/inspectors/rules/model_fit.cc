// Most frames look strange for a long time: the model does not know this game, level or build.

#include <cmath>

#include "detect/inspectors/inspector.h"

namespace glitchwatch::rules::model_fit {

class ModelFit final : public Inspector {
 public:
  explicit ModelFit(Section& section)
      : seconds_(section.Seconds("seconds", 8)), share_(section.Number("share", 0.35, 0.05, 1)) {}

  Finding Inspect(const FrameSample& sample, InspectorState& state) const override {
    if (std::isnan(sample.score.regularity)) return {};
    constexpr double kRememberedSeconds = 6;
    // Short of this, it takes four times as long: it might be a run of real bugs.
    constexpr double kOverwhelming = 0.75;
    // A model with an Appearance knows places, and needs half as long.
    constexpr double kMostly = 0.55;
    state.resize(3);
    double& strange = state[0];
    double& all = state[1];
    double& of_the_game = state[2];
    const Evidence* evidence = sample.score.evidence.get();
    const double fading = std::exp(-sample.score.frame_seconds / kRememberedSeconds);
    const bool unusual = evidence != nullptr ? evidence->unknown_place > 0.5
                                             : sample.score.regularity < kUnusualRegularity;
    strange = fading * strange + (unusual ? 1 : 0);
    all = fading * all + 1;
    of_the_game = fading * of_the_game + (evidence != nullptr ? 1 - evidence->other_game : 0);
    if (!unusual || strange < share_ * all) return {};
    if (evidence != nullptr) {
      if (strange < kMostly * all) return {};
      return {.level = Finding::Level::kWrong,
              .severity = 1,
              .look = of_the_game > 0.15 * all ? kNewPlaceLook : kOtherGameLook,
              .least_seconds = seconds_ / 2};
    }
    return {.level = Finding::Level::kWrong,
            .severity = 1,
            .look = "the model does not fit this footage",
            .least_seconds = strange >= kOverwhelming * all ? seconds_ : 4 * seconds_};
  }

  double quiet_seconds() const override { return 6; }

 private:
  const double seconds_;
  const double share_;
};

std::unique_ptr<Inspector> Make(Section& section) { return std::make_unique<ModelFit>(section); }

}  // namespace glitchwatch::rules::model_fit
