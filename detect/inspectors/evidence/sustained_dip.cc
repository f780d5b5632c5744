#include "detect/inspectors/evidence/sustained_dip.h"

#include <algorithm>
#include <cmath>

#include "models/scoring/calibration.h"

namespace glitchwatch {

Finding SustainedDip::Add(const Score& score, const Thresholds& thresholds, double elapsed) {
  constexpr double kDipSeconds = 0.32;
  // No one frame counts for more than this above the level.
  constexpr double kMostExcess = 0.45;
  if (score.warming_up) return {};
  const double alarm = StrangenessOf(thresholds.open);
  const double level = std::max(0.55 + 0.3 * alarm, alarm - 1);
  const double strangeness = StrangenessOf(score.regularity);
  mean =
      std::lerp(std::min(strangeness, level + kMostExcess), mean, std::exp(-elapsed / kDipSeconds));
  if (strangeness <= level) return {};
  return {.level = Finding::Level::kWrong,
          .severity = mean > level ? std::max(0.5, 1 - score.regularity) : 0,
          .look = score.look,
          .region = std::nullopt,
          .least_seconds = mean > level ? 0 : kUndecided,
          .heat_map = score.heat_map};
}

}  // namespace glitchwatch
