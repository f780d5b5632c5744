#include "training/colour/landmarks.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "base/random.h"
#include "training/teacher/principal_axes.h"

namespace glitchwatch::landmarks {

constexpr size_t kCandidates = 192;
constexpr int kRefinements = 4;
constexpr size_t kLeastPictures = 100;
// How much better it must match in three pictures of four than the best decoy does in one of four.
constexpr float kLeastGap = 0.05F;
constexpr float kSameLandmark = 0.7F;
// A patch is a decoy once it is this many patches from the best match.
constexpr int kDecoyDistance = 3;

using Picture = std::span<const Feature>;

struct BestMatch {
  int patch = 0;
  float cosine = -1;
  float decoy = -1;
};

BestMatch Search(Picture picture, const Feature& direction, int columns) {
  std::vector<float> cosines(picture.size());
  std::ranges::transform(picture, cosines.begin(),
                         [&](const Feature& x) { return Dot(x, direction); });
  BestMatch best = {static_cast<int>(std::ranges::max_element(cosines) - cosines.begin())};
  best.cosine = cosines[best.patch];
  for (int i = 0; i < std::ssize(cosines); ++i) {
    if (cosines[i] > best.decoy && std::hypot(i % columns - best.patch % columns,
                                              i / columns - best.patch / columns) > kDecoyDistance)
      best.decoy = cosines[i];
  }
  return best;
}

template <typename Value>
double Quantile(std::span<const BestMatch> matches, double share, Value value) {
  std::vector<double> values;
  for (const BestMatch& match : matches) values.push_back(std::invoke(value, match));
  const auto nth =
      values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, nth);
  return *nth;
}

struct Candidate {
  Landmark landmark;
  double gap = 0;
};

// Moves a direction to the mean of its best match in most pictures, again and again.
Candidate Refine(Feature direction, std::span<const Picture> pictures, Size patches) {
  std::vector<BestMatch> matches(pictures.size());
  for (int round = 0;; ++round) {
    for (size_t i = 0; i < pictures.size(); ++i)
      matches[i] = Search(pictures[i], direction, patches.width);
    if (round == kRefinements) break;
    const double least = Quantile(matches, 0.2, &BestMatch::cosine);
    direction = {};
    for (size_t i = 0; i < pictures.size(); ++i) {
      if (matches[i].cosine >= least)
        std::ranges::transform(direction, pictures[i][matches[i].patch], direction.begin(),
                               std::plus());
    }
    direction = UnitLength(direction);
  }
  const double low = Quantile(matches, 0.25, &BestMatch::cosine);
  const double high = Quantile(matches, 0.75, &BestMatch::decoy);
  const auto column = [&](const BestMatch& match) { return match.patch % patches.width; };
  const auto row = [&](const BestMatch& match) { return match.patch / patches.width; };
  const Region place = {Quantile(matches, 0.25, column) / patches.width,
                        Quantile(matches, 0.25, row) / patches.height,
                        (Quantile(matches, 0.75, column) + 1) / patches.width,
                        (Quantile(matches, 0.75, row) + 1) / patches.height};
  // A counter on the HUD that shows another number still matches better than this.
  const bool in_one_place = (place.right - place.left) * (place.bottom - place.top) *
                                static_cast<double>(patches.Area()) <
                            2.5;
  const double threshold = std::min((low + high) / 2, in_one_place ? 0.65 * low : 1);
  return {{direction, static_cast<float>(threshold), place}, low - high};
}

// Patches that are unlike each other, so that small things are among them.
std::vector<Feature> Seeds(std::span<const Feature> features) {
  Random random(0);
  std::vector<std::pair<float, const Feature*>> pool(4000);  // Each with its highest cosine so far.
  for (auto& [nearest, feature] : pool)
    std::tie(nearest, feature) = std::pair(-1.F, &features[random.Bits() % features.size()]);
  std::vector<Feature> seeds;
  while (seeds.size() < kCandidates) {
    seeds.push_back(
        *std::ranges::min_element(pool, {}, [](const auto& one) { return one.first; })->second);
    for (auto& [nearest, feature] : pool) nearest = std::max(nearest, Dot(*feature, seeds.back()));
  }
  return seeds;
}

}  // namespace glitchwatch::landmarks

namespace glitchwatch {

void FindLandmarks(std::span<const PatchReading* const> readings, Appearance& appearance) {
  using landmarks::Candidate;
  appearance.landmarks.clear();
  if (readings.size() < landmarks::kLeastPictures) return;
  std::vector<Feature> features;
  for (const PatchReading* reading : readings)
    features.insert(features.end(), reading->features.begin(), reading->features.end());
  appearance.whitening = FitWhitening(features);
  for (Feature& feature : features) feature = Whitened(feature, appearance.whitening);
  const size_t patches = appearance.Patches().Area();
  std::vector<landmarks::Picture> pictures;
  for (size_t first = 0; first < features.size(); first += patches)
    pictures.emplace_back(&features[first], patches);

  std::vector<Candidate> candidates;
  for (const Feature& seed : landmarks::Seeds(features))
    candidates.push_back(landmarks::Refine(seed, pictures, appearance.Patches()));
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::gap);
  for (const Candidate& candidate : candidates) {
    if (candidate.gap < landmarks::kLeastGap || appearance.landmarks.size() == kMostLandmarks)
      break;
    const bool known = std::ranges::any_of(appearance.landmarks, [&](const Landmark& other) {
      return Dot(other.direction, candidate.landmark.direction) > landmarks::kSameLandmark;
    });
    if (!known) appearance.landmarks.push_back(candidate.landmark);
  }
}

}  // namespace glitchwatch
