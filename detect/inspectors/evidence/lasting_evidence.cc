#include "detect/inspectors/evidence/lasting_evidence.h"

#include <algorithm>
#include <cmath>

#include "models/appearance/flaw_words.h"

namespace glitchwatch {
namespace {

// Of the evidence that makes an event, where its streak begins.
constexpr double kMounting = 0.5;
// Clean play often has less than this, which must not draw a passing bug's event out.
constexpr double kNearlyEnough = 0.85;
// A fault that has filled this share of the long while is one event, though it leaves the view.
constexpr double kStillAbout = 0.5;
constexpr double kLeastEcho = 0.8;
constexpr double kLastingSeverity = 0.8;

HeatMap HeatOver(const Region& region, Size patches) {
  HeatMap heat = {patches};
  for (int y = 0; y < patches.height; ++y) {
    for (int x = 0; x < patches.width; ++x) {
      const double across = (x + 0.5) / patches.width;
      const double down = (y + 0.5) / patches.height;
      const bool inside = across > region.left && across < region.right && down > region.top &&
                          down < region.bottom;
      heat.cells.push_back(inside ? 255 : 0);
    }
  }
  return heat;
}

HeatMap HeatAt(std::span<const int> hot, Size patches) {
  HeatMap heat = {patches, std::vector<uint8_t>(patches.Area())};
  for (const int patch : hot) heat.cells[patch] = 255;
  return heat;
}

}  // namespace

double RecentShare(double share, bool is_so, double elapsed, double seconds) {
  return std::lerp(is_so ? 1.0 : 0.0, share, std::exp(-elapsed / seconds));
}

double RunningMean::Add(double value, double elapsed, double seconds) {
  const double kept = std::exp(-2 * elapsed / seconds);
  first = std::lerp(value, first, kept);
  return second = std::lerp(first, second, kept);
}

double SecondsMissing(double missing, const AppearanceScore::Sighting& sighting, double elapsed) {
  if (sighting.seen) return std::max(0.0, missing - 3 * elapsed);
  return sighting.expected ? missing + elapsed : missing;
}

Finding LastingEvidence::Add(const AppearanceScore& score, const DriftReading& drift,
                             double elapsed, bool plainly_wrong) {
  // What this frame itself adds to, as a share of what makes an event.
  const auto gather = [elapsed](std::array<double, 2>& shares, float value,
                                const std::array<float, 2>& levels) {
    double most = 0;
    for (size_t i = 0; i < shares.size(); ++i) {
      shares[i] = RecentShare(shares[i], value > levels[i], elapsed, kSteadySeconds[i]);
      if (value > levels[i]) most = std::max(most, shares[i] / kSteadyShare);
    }
    return most;
  };
  double of_fault = gather(fault, score.small_fault, score.levels.fault);
  for (size_t i = 0; i < chance.size(); ++i) {
    const double mean =
        chance[i].Add(score.fault_chance, plainly_wrong ? 0 : elapsed, kMeanSeconds[i]);
    if (score.fault_chance > score.levels.chance[i])
      of_fault = std::max(of_fault, mean / score.levels.chance[i]);
  }
  const double of_novelty = gather(novelty, score.wide_novelty, score.levels.novelty);
  double of_absence = 0;
  const Landmark* absent = nullptr;
  for (size_t i = 0; i < score.sightings.size(); ++i) {
    const AppearanceScore::Sighting& sighting = score.sightings[i];
    const double allowed = sighting.landmark->allowed_seconds;
    missing[i] = std::min(SecondsMissing(missing[i], sighting, elapsed), 1.5 * allowed);
    if (sighting.seen || !sighting.expected || missing[i] <= of_absence * allowed) continue;
    of_absence = missing[i] / allowed;
    absent = sighting.landmark;
  }

  // Clean play has most of what makes a drift. Where the layout is not known, it may be a new
  // place.
  const double drifted = drift.known_layout ? 2.5 * drift.size - 1.5 : 0;
  const double of_drift = drift.echo > kLeastEcho ? drifted : 0;

  const double most = std::max({of_fault, of_novelty, of_absence, drift.loss, of_drift});
  const bool still_about =
      drifted >= kNearlyEnough || std::max(fault[1], novelty[1]) >= kStillAbout ||
      chance[0].second > score.levels.chance[0] || chance[1].second > score.levels.chance[1];
  if (most < kMounting) {
    if (!still_about) return {};
    return {
        .level = Finding::Level::kDoubtful, .region = std::nullopt, .least_seconds = kUndecided};
  }
  Finding finding = {.level = Finding::Level::kWrong,
                     .severity = most >= 1 ? kLastingSeverity : 0,
                     .region = std::nullopt,
                     .least_seconds = most >= 1 ? 0 : kUndecided,
                     .prolongs_event = still_about || most >= kNearlyEnough};
  // What can be seen is shown before what cannot.
  if (of_fault >= std::min(most, 0.7)) {
    finding.look = FlawWords(score);
    finding.heat_map = score.fault_heat;
  } else if (drift.loss >= std::min(most, 1.0)) {
    finding.look = "something is missing";
    finding.heat_map = HeatAt(drift.lost_patches, score.fault_heat.size);
  } else if (of_absence >= std::min(most, 1.0)) {
    finding.look = "something is missing";
    finding.heat_map = HeatOver(absent->usual_place, score.fault_heat.size);
  } else {
    finding.look = "changed scenery";
    finding.heat_map = of_drift > of_novelty ? drift.heat : score.novelty_heat;
  }
  return finding;
}

}  // namespace glitchwatch
