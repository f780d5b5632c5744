#include "detect/inspectors/evidence/drift.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/scoring/calibration.h"

namespace glitchwatch {
namespace {

constexpr double kDriftSeconds = 3;
constexpr double kHeatSeconds = 1;
constexpr double kLossSeconds = 4;
// Evidence also fades while the camera rests.
constexpr double kForgettingSeconds = 60;
constexpr double kSecondsForAView = 1.0 / 12;
constexpr double kMostCredit = 0.15;
// No one frame counts for more than this many times a usual one.
constexpr float kLargestDeparture = 1.4F;

// How many of the elapsed seconds count.
double SpendCredit(Drift& drift, std::span<const int> views, double elapsed) {
  for (const int view : views) {
    if (std::ranges::count(drift.recent_views, view + 1) > 0) continue;
    *std::shift_left(drift.recent_views.begin(), drift.recent_views.end(), 1) = view + 1;
    drift.credit += kSecondsForAView;
  }
  const double spent = std::clamp(drift.credit, 0.0, elapsed);
  drift.credit = std::min(drift.credit - spent, kMostCredit);
  return spent;
}

float TraitProduct(const Traits& a, const Traits& b) {
  std::array<float, 8> sums = {};  // Apart, so that they can be one vector.
  for (size_t i = 0; i < a.size(); i += sums.size()) {
    for (size_t j = 0; j < sums.size(); ++j) sums[j] += a[i + j] * b[i + j];
  }
  return std::reduce(sums.begin(), sums.end());
}

Traits WhitenedAndClipped(const Departure& departure) {
  Traits white = {};
  for (size_t i = 0; i < kTraitCount; ++i) {
    for (size_t j = 0; j < kTraitCount; ++j)
      white[j] += departure.traits[i] * departure.norms->whitening[i][j];
  }
  const float size = std::sqrt(TraitProduct(white, white) / kTraitCount);
  const float gain = kLargestDeparture / std::max(size, kLargestDeparture);
  for (float& value : white) value *= gain;
  return white;
}

// The squares stand out, so that the region is the few hottest zones.
HeatMap ZoneHeat(std::span<const double> heat) {
  const double peak = std::max(std::ranges::max(heat), 1e-9);
  HeatMap map = {kZones};
  for (const double zone : heat)
    map.cells.push_back(static_cast<uint8_t>(255 * std::pow(std::max(zone, 0.0) / peak, 2)));
  return map;
}

}  // namespace

double Drift::Size() const {
  return std::sqrt(std::inner_product(mean.begin(), mean.end(), mean.begin(), 0.0) / kTraitCount);
}

DriftReading Drift::Add(const Departure& departure, double elapsed) {
  const Norms& norms = *departure.norms;
  const double counted = SpendCredit(*this, departure.views, elapsed);
  const double kept = std::exp(-elapsed / kForgettingSeconds);
  const auto blend = [&](double& value, double now, double seconds) {
    value = kept * value + counted / seconds * (now - kept * value);
  };

  const Traits white = WhitenedAndClipped(departure);
  for (size_t i = 0; i < kTraitCount; ++i) blend(mean[i], white[i], kDriftSeconds);
  blend(layout, departure.layout, kDriftSeconds);
  blend(weight, 1, kDriftSeconds);

  Traits drift;
  std::ranges::copy(mean, drift.begin());
  Traits unwhitened;
  std::ranges::transform(norms.whitening, unwhitened.begin(),
                         [&](const Traits& row) { return TraitProduct(row, drift); });
  for (size_t z = 0; z < departure.zones.size(); ++z)
    blend(heat[z], TraitProduct(departure.zones[z], unwhitened), kHeatSeconds);

  DriftReading reading = {
      .size = Size() / norms.level,
      .echo = std::sqrt(std::max(0.F, TraitProduct(white, drift)) / kTraitCount) / norms.level,
      .known_layout = Layout() <= norms.known_layout,
      .strange_layout = Layout() > norms.strange_layout,
      .heat = ZoneHeat(heat)};
  for (size_t i = 0; i < norms.fixtures.size(); ++i) {
    const Fixture& fixture = norms.fixtures[i];
    blend(losses[i], departure.losses[i], kLossSeconds);
    if (departure.losses[i] < fixture.level / 2) continue;
    reading.loss = std::max(reading.loss, losses[i] / fixture.level);
    if (losses[i] > fixture.level / 2) reading.lost_patches.push_back(fixture.patch);
  }
  return reading;
}

double RegularityUnderDrift(double regularity, const DriftReading& reading,
                            const Thresholds& thresholds) {
  constexpr double kUsualEcho = 0.5;
  constexpr double kStrangest = 0.6;
  const double limit = std::min(kStrangest, StrangenessOf(thresholds.release) - 0.01);
  const double strangeness = StrangenessOf(regularity);
  if (reading.echo <= kUsualEcho || !(strangeness < limit)) return regularity;
  return Regularity(std::lerp(strangeness, limit, std::tanh(2.3 * (reading.echo - kUsualEcho))));
}

}  // namespace glitchwatch
