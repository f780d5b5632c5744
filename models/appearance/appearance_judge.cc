#include "models/appearance/appearance_judge.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace glitchwatch {
namespace {

// Shares of the patches.
constexpr double kFaultShare = 0.02;
constexpr double kChanceShare = 0.06;
constexpr double kNoveltyShare = 0.04;
constexpr double kWideShare = 0.1;
constexpr double kWellMatchedShare = 0.35;
constexpr double kLeastSoundShare = 0.15;

constexpr float kMaskedLogit = -30;
constexpr float kSoundLogit = 0;

// Of values that are in falling order.
float MeanOfFirst(std::span<const float> values, double count) {
  const auto taken = std::clamp<ptrdiff_t>(std::lround(count), 1, std::ssize(values));
  return std::accumulate(values.begin(), values.begin() + taken, 0.F) / static_cast<float>(taken);
}

uint8_t HeatLevel(float share) {
  return static_cast<uint8_t>(share > 0 ? 255 * std::min(share, 1.F) : 0);
}

// The patch lies in the region or just beside it.
bool IsNear(int patch, Size patches, const Region& region) {
  const auto near = [](int index, int count, double from, double to) {
    return index + 1.5 > from * count && index - 0.5 < to * count;
  };
  return near(patch % patches.width, patches.width, region.left, region.right) &&
         near(patch / patches.width, patches.height, region.top, region.bottom);
}

}  // namespace

std::vector<uint8_t> IgnoredPatches(Size patches, std::span<const Region> masks) {
  std::vector<uint8_t> ignored(patches.Area());
  for (int i = 0; i < std::ssize(ignored); ++i) {
    for (const Region& mask : masks) {
      if (IsNear(i, patches, mask)) ignored[i] = 1;
    }
  }
  return ignored;
}

LandmarkBits LandmarksShown(const Appearance& appearance, std::span<const Feature> features) {
  if (appearance.landmarks.empty()) return {};
  LandmarkBits shown;
  for (int patch = 0; patch < std::ssize(features); ++patch) {
    const Feature white = Whitened(features[patch], appearance.whitening);
    for (size_t i = 0; i < appearance.landmarks.size(); ++i) {
      const Landmark& landmark = appearance.landmarks[i];
      if (Dot(white, landmark.direction) <= landmark.threshold) continue;
      shown.anywhere |= 1U << i;
      if (IsNear(patch, appearance.Patches(), landmark.usual_place)) shown.in_place |= 1U << i;
    }
  }
  return shown;
}

AppearanceJudge::AppearanceJudge(const Appearance& appearance, std::span<const Region> masks)
    : appearance_(appearance), ignored_(IgnoredPatches(appearance.Patches(), masks)) {
  if (appearance.norms.has_value()) gauge_.emplace(appearance, ignored_);
}

void AppearanceJudge::JudgeFaults(const PatchReading& reading, AppearanceScore& score) const {
  std::vector<float> logits(ignored_.size());
  for (size_t i = 0; i < logits.size(); ++i)
    logits[i] = ignored_[i] != 0 ? kMaskedLogit : reading.verdicts[i][0];
  // The peak stands out, however sure the network is of the patches about it.
  const float peak = std::ranges::max(logits);
  const float floor = std::min(peak - 5, -2.F);
  const float span = std::max(peak, 3.F) - floor;
  score.fault_heat.size = appearance_.Patches();
  float total = 0;
  for (size_t i = 0; i < logits.size(); ++i) {
    const float share = std::max(0.F, logits[i] - floor) / span;
    score.fault_heat.cells.push_back(HeatLevel(share * std::sqrt(share)));
    if (logits[i] < std::min(peak - 1.5F, 1.F)) continue;
    const std::span<const float> flaws = std::span(reading.verdicts[i]).subspan(1);
    const float likeliest = std::ranges::max(flaws);
    std::array<float, kFlawCount> odds = {};
    std::ranges::transform(flaws, odds.begin(), [&](float x) { return std::exp(x - likeliest); });
    const float sum = std::reduce(odds.begin(), odds.end());
    for (size_t j = 0; j < odds.size(); ++j) score.flaws[j] += share * odds[j] / sum;
    for (size_t j = 0; j < kFeatureLength; ++j)
      score.hot_feature[j] += share * reading.features[i][j];
    total += share;
  }
  for (float& flaw : score.flaws) flaw /= total;
  score.hot_feature = UnitLength(score.hot_feature);
  std::ranges::sort(logits, std::greater());
  score.fault = MeanOfFirst(logits, kFaultShare * static_cast<double>(logits.size()));
  score.small_fault = MeanOfFirst(logits, 2);
  const double wide = kChanceShare * static_cast<double>(logits.size());
  for (float& logit : std::span(logits).first(static_cast<size_t>(wide) + 1))
    logit = 1 / (1 + std::exp(-logit));
  score.fault_chance = MeanOfFirst(logits, wide);
}

void AppearanceJudge::JudgeNovelty(const PatchReading& reading, std::span<const float> distances,
                                   AppearanceScore& score) const {
  std::vector<float> counted;
  std::vector<float> sound;  // Of those that show no fault.
  for (size_t i = 0; i < distances.size(); ++i) {
    if (ignored_[i] != 0) continue;
    counted.push_back(distances[i]);
    if (reading.verdicts[i][0] < kSoundLogit) sound.push_back(distances[i]);
  }
  if (counted.empty()) counted.push_back(0);
  std::ranges::sort(counted, std::greater());
  const auto count = static_cast<double>(counted.size());
  score.novelty = MeanOfFirst(counted, kNoveltyShare * count);
  score.wide_novelty = MeanOfFirst(counted, kWideShare * count);
  if (static_cast<double>(sound.size()) < kLeastSoundShare * count) sound = counted;
  const auto well_matched =
      sound.begin() + static_cast<ptrdiff_t>(kWellMatchedShare * static_cast<double>(sound.size()));
  std::ranges::nth_element(sound, well_matched);
  score.place_distance = *well_matched;
  const float span = std::max({counted.front(), appearance_.levels.novelty[0], 1e-3F});
  score.novelty_heat.size = appearance_.Patches();
  for (size_t i = 0; i < distances.size(); ++i)
    score.novelty_heat.cells.push_back(ignored_[i] != 0 ? 0 : HeatLevel(distances[i] / span));
}

AppearanceScore AppearanceJudge::Judge(const PatchReading& reading,
                                       const ViewMemory::Match& match) const {
  AppearanceScore score = {.levels = appearance_.levels};
  JudgeFaults(reading, score);
  JudgeNovelty(reading, match.distances, score);
  score.nearest_view = match.views.front();
  if (gauge_.has_value()) score.departure = gauge_->Measure(reading, match.views);

  const LandmarkBits shown = LandmarksShown(appearance_, reading.features);
  const Size patches = appearance_.Patches();
  for (size_t i = 0; i < appearance_.landmarks.size(); ++i) {
    const Landmark& landmark = appearance_.landmarks[i];
    const Region& place = landmark.usual_place;
    const auto middle = [](double from, double to, int count) {
      return std::clamp(static_cast<int>((from + to) / 2 * count), 0, count - 1);
    };
    const bool masked = ignored_[middle(place.top, place.bottom, patches.height) * patches.width +
                                 middle(place.left, place.right, patches.width)] != 0;
    const auto showing = std::ranges::count_if(
        match.views, [&](int view) { return (appearance_.landmarks_shown[view] >> i & 1) != 0; });
    score.sightings.push_back({.landmark = &landmark,
                               .seen = (shown.anywhere >> i & 1) != 0,
                               .expected = !masked && 2 * showing > std::ssize(match.views),
                               .in_place = (shown.in_place >> i & 1) != 0});
  }
  return score;
}

}  // namespace glitchwatch
