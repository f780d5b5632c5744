#include "training/colour/steady_levels.h"

#include <algorithm>
#include <vector>

#include "detect/inspectors/evidence/lasting_evidence.h"

namespace glitchwatch {
namespace {

std::vector<float> Sorted(std::span<const CleanMoment> moments, float AppearanceScore::* measure) {
  std::vector<float> levels;
  for (const CleanMoment& moment : moments) levels.push_back(moment.score.*measure);
  std::ranges::sort(levels);
  return levels;
}

float HighestMeanChance(std::span<const CleanMoment> moments, double seconds) {
  RunningMean mean = {};
  double highest = 0;
  for (const CleanMoment& moment : moments)
    highest = std::max(highest, mean.Add(moment.score.fault_chance, moment.seconds, seconds));
  return static_cast<float>(highest);
}

// The lowest level that the measure is never steadily above.
float SteadyPeak(std::span<const CleanMoment> moments, float AppearanceScore::* measure,
                 double seconds) {
  const std::vector<float> levels = Sorted(moments, measure);
  return *std::ranges::partition_point(levels, [&](float level) {
    double share = 0;
    return std::ranges::any_of(moments, [&](const CleanMoment& moment) {
      share = RecentShare(share, moment.score.*measure > level, moment.seconds, seconds);
      return share >= kSteadyShare;
    });
  });
}

}  // namespace

void FitSteadyLevels(std::span<const CleanMoment> moments, Appearance& appearance) {
  SteadyLevels& levels = appearance.levels;
  // The margins are wide because the network has learned from most of these moments.
  for (size_t i = 0; i < kSteadySeconds.size(); ++i) {
    const auto peak = [&](auto measure) { return SteadyPeak(moments, measure, kSteadySeconds[i]); };
    levels.fault[i] = std::max(peak(&AppearanceScore::small_fault) + 2, i == 0 ? 2.75F : 1.25F);
    levels.novelty[i] = std::max(1.5F * peak(&AppearanceScore::wide_novelty), 0.2F);
    levels.chance[i] = 1.1F * HighestMeanChance(moments, kMeanSeconds[i]) + 0.22F;
  }
  // Not the steady peak: a screen that the footage shows once is unknown without its own views.
  const auto percentile = [&](auto measure, size_t percent) {
    return Sorted(moments, measure)[moments.size() * percent / 100];
  };
  levels.place = std::max(percentile(&AppearanceScore::place_distance, 95), 0.05F);
  levels.familiar = percentile(&AppearanceScore::novelty, 85);

  for (size_t i = 0; i < appearance.landmarks.size(); ++i) {
    double missing = 0;
    double longest = 0;
    for (const CleanMoment& moment : moments) {
      missing = SecondsMissing(missing, moment.score.sightings[i], moment.seconds);
      longest = std::max(longest, missing);
    }
    appearance.landmarks[i].allowed_seconds = 1.5 * longest + 3;
  }
}

}  // namespace glitchwatch
