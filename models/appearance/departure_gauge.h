#ifndef GLITCHWATCH_MODELS_APPEARANCE_DEPARTURE_GAUGE_H_
#define GLITCHWATCH_MODELS_APPEARANCE_DEPARTURE_GAUGE_H_

#include <optional>
#include <span>
#include <vector>

#include "models/appearance/colour_network.h"

namespace glitchwatch {

// Compares a picture with its nearest views. Thread-safe.
class DepartureGauge {
 public:
  // `appearance` has Norms, and must outlive this and its results. `ignored` is by patch.
  DepartureGauge(const Appearance& appearance, std::vector<uint8_t> ignored);

  // Nothing if too few of the views have traits.
  std::optional<Departure> Measure(const PatchReading& reading, std::span<const int> views) const;

 private:
  // Less what is usual for each patch, and then less their mean.
  std::vector<Feature> Layout(std::vector<Feature> features) const;
  std::array<float, kMostFixtures> Presences(std::span<const Feature> features) const;

  void CompareTraits(std::span<const Traits> zones, Departure& departure) const;
  void CompareLayout(std::span<const Feature> features, Departure& departure) const;
  void CompareFixtures(std::span<const Feature> features, Departure& departure) const;

  struct View {
    float layout_length = 0;
    std::array<float, kMostFixtures> presences = {};
  };

  const Appearance& appearance_;
  const Norms& norms_;
  const std::vector<uint8_t> ignored_;
  std::array<bool, kZoneCount> ignored_zones_ = {};
  std::vector<Feature> usual_;  // Each patch's mean over the views.
  std::vector<View> views_;
};

// The root of each trait's mean over the zones.
Traits PooledTraits(std::span<const Traits> zones);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_DEPARTURE_GAUGE_H_
