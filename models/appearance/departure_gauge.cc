#include "models/appearance/departure_gauge.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/appearance/view_memory.h"

namespace glitchwatch {
namespace {

// Traits are compared with the mean of this many views.
constexpr size_t kComparedViews = 4;
constexpr size_t kViewTraitBytes = kZoneCount * kTraitCount;

float Product(std::span<const Feature> a, std::span<const Feature> b) {
  Feature sums = {};
  for (size_t patch = 0; patch < a.size(); ++patch) {
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += a[patch][i] * b[patch][i];
  }
  float sum = 0;
  for (const float part : sums) sum += part;
  return sum;
}

}  // namespace

Traits PooledTraits(std::span<const Traits> zones) {
  Traits pooled = {};
  for (const Traits& zone : zones) {
    for (size_t i = 0; i < pooled.size(); ++i) pooled[i] += zone[i];
  }
  for (float& trait : pooled) trait = std::sqrt(trait / static_cast<float>(zones.size()));
  return pooled;
}

DepartureGauge::DepartureGauge(const Appearance& appearance, std::vector<uint8_t> ignored)
    : appearance_(appearance),
      norms_(*appearance.norms),
      ignored_(std::move(ignored)),
      usual_(ignored_.size()),
      views_(norms_.view_traits.size() / kViewTraitBytes) {
  for (int patch = 0; patch < std::ssize(ignored_); ++patch)
    ignored_zones_[PartOf(patch, appearance.Patches(), kZones)] |= ignored_[patch] != 0;
  const float share = 1 / static_cast<float>(views_.size());
  for (int view = 0; view < std::ssize(views_); ++view) {
    const std::vector<Feature> features = ViewFeatures(appearance, view);
    for (size_t patch = 0; patch < features.size(); ++patch) {
      for (size_t i = 0; i < kFeatureLength; ++i) usual_[patch][i] += share * features[patch][i];
    }
    views_[view].presences = Presences(features);
  }
  for (int view = 0; view < std::ssize(views_); ++view) {
    const std::vector<Feature> layout = Layout(ViewFeatures(appearance, view));
    views_[view].layout_length = std::sqrt(Product(layout, layout));
  }
}

std::vector<Feature> DepartureGauge::Layout(std::vector<Feature> features) const {
  const float share =
      1 / static_cast<float>(std::max<ptrdiff_t>(1, std::ranges::count(ignored_, 0)));
  Feature mean = {};
  for (size_t patch = 0; patch < features.size(); ++patch) {
    if (ignored_[patch] != 0) continue;
    for (size_t i = 0; i < mean.size(); ++i)
      mean[i] += share * (features[patch][i] -= usual_[patch][i]);
  }
  for (size_t patch = 0; patch < features.size(); ++patch) {
    for (size_t i = 0; i < mean.size(); ++i) features[patch][i] -= mean[i];
    if (ignored_[patch] != 0) features[patch] = {};
  }
  return features;
}

std::array<float, kMostFixtures> DepartureGauge::Presences(
    std::span<const Feature> features) const {
  std::array<float, kMostFixtures> presences = {};
  for (size_t i = 0; i < norms_.fixtures.size(); ++i) {
    const Fixture& fixture = norms_.fixtures[i];
    if (ignored_[fixture.patch] == 0)
      presences[i] =
          Dot(Whitened(features[fixture.patch], appearance_.whitening), fixture.direction);
  }
  return presences;
}

void DepartureGauge::CompareTraits(std::span<const Traits> zones, Departure& departure) const {
  std::vector<Traits> expected(kZoneCount);
  for (const int view : std::span(departure.views).first(kComparedViews)) {
    const auto* bytes =
        reinterpret_cast<const uint8_t*>(&norms_.view_traits[view * kViewTraitBytes]);
    for (Traits& zone : expected) {
      Traits roots;
      std::copy_n(bytes, kTraitCount, roots.begin());
      bytes += kTraitCount;
      for (size_t i = 0; i < zone.size(); ++i) zone[i] += roots[i] * roots[i];
    }
  }
  departure.zones.assign(zones.begin(), zones.end());
  for (size_t z = 0; z < kZoneCount; ++z) {
    for (size_t i = 0; i < kTraitCount; ++i)
      expected[z][i] *= norms_.steps[i] * norms_.steps[i] / kComparedViews;
    if (ignored_zones_[z]) departure.zones[z] = expected[z];
  }
  // The difference of two roots is that of their squares over their sum.
  const Traits shown = PooledTraits(departure.zones);
  Traits gains = PooledTraits(expected);
  for (size_t i = 0; i < kTraitCount; ++i) {
    departure.traits[i] = shown[i] - gains[i];
    gains[i] = 1 / (kZoneCount * (shown[i] + gains[i]) + 1e-6F);
  }
  for (size_t z = 0; z < kZoneCount; ++z) {
    for (size_t i = 0; i < kTraitCount; ++i)
      departure.zones[z][i] = (departure.zones[z][i] - expected[z][i]) * gains[i];
  }
}

void DepartureGauge::CompareLayout(std::span<const Feature> features, Departure& departure) const {
  const std::vector<Feature> layout = Layout({features.begin(), features.end()});
  const float length = std::sqrt(Product(layout, layout));
  // `layout` sums to nothing, so a view's own mean plays no part.
  const float offset = Product(layout, usual_);
  departure.layout = 1;
  for (const int view : departure.views) {
    const float product = Product(layout, ViewFeatures(appearance_, view)) - offset;
    departure.layout =
        std::min(departure.layout, 1 - product / (length * views_[view].layout_length + 1e-6F));
  }
}

void DepartureGauge::CompareFixtures(std::span<const Feature> features,
                                     Departure& departure) const {
  const std::array<float, kMostFixtures> shown = Presences(features);
  std::vector<float> expected(departure.views.size());
  for (size_t i = 0; i < norms_.fixtures.size(); ++i) {
    std::ranges::transform(departure.views, expected.begin(),
                           [&](int view) { return views_[view].presences[i]; });
    const auto median = expected.begin() + (std::ssize(expected) - 1) / 2;
    std::ranges::nth_element(expected, median);
    departure.losses[i] = std::clamp(*median - shown[i], -1.F, 1.F);
  }
}

std::optional<Departure> DepartureGauge::Measure(const PatchReading& reading,
                                                 std::span<const int> views) const {
  Departure departure = {.norms = &norms_};
  std::ranges::copy_if(views, std::back_inserter(departure.views),
                       [this](int view) { return view < std::ssize(views_); });
  if (departure.views.size() < kComparedViews) return std::nullopt;
  CompareTraits(reading.traits, departure);
  CompareLayout(reading.features, departure);
  CompareFixtures(reading.features, departure);
  return departure;
}

}  // namespace glitchwatch
