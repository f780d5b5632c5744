#include "detect/inspectors/model/model_fit.h"

#include <cmath>

#include "models/scoring/evidence.h"

namespace glitchwatch {

Finding ModelFit::Add(const Score& score, const ModelSettings& settings) {
  constexpr double kRememberedSeconds = 6;
  // Short of this, it takes four times as long: it might be a run of real bugs.
  constexpr double kOverwhelming = 0.75;
  // A model that gives evidence knows places, and needs half as long.
  constexpr double kMostly = 0.55;
  const Evidence* evidence = score.evidence.get();
  const double kept = std::exp(-score.frame_seconds / kRememberedSeconds);
  const bool unusual =
      evidence != nullptr ? evidence->IsOfAnUnknownPlace() : score.regularity < kUnusualRegularity;
  strange = kept * strange + (unusual ? 1 : 0);
  all = kept * all + 1;
  of_the_game = kept * of_the_game + (evidence != nullptr ? 1 - evidence->other_game : 0);
  if (!unusual || strange < settings.unfit_share * all) return {};
  if (evidence != nullptr) {
    if (strange < kMostly * all) return {};
    return {.level = Finding::Level::kWrong,
            .severity = 1,
            .look = of_the_game > 0.15 * all ? kNewPlaceLook : kOtherGameLook,
            .least_seconds = settings.unfit_seconds / 2};
  }
  return {.level = Finding::Level::kWrong,
          .severity = 1,
          .look = "the model does not fit this footage",
          .least_seconds = (strange >= kOverwhelming * all ? 1 : 4) * settings.unfit_seconds};
}

}  // namespace glitchwatch
