#include "training/colour/fixtures.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

namespace glitchwatch {
namespace {

// Of the squared length by which a fixture stands out. Less is scenery.
constexpr float kLeastContrast = 0.1F;

// Less the median of the 5x5 patches about it, which is the scenery's.
Feature StandingOut(std::span<const Feature> means, int patch, int columns) {
  Feature contrast = means[patch];
  for (size_t i = 0; i < contrast.size(); ++i) {
    std::vector<float> about;
    for (int other = 0; other < std::ssize(means); ++other) {
      if (std::abs(other % columns - patch % columns) <= 2 &&
          std::abs(other / columns - patch / columns) <= 2)
        about.push_back(means[other][i]);
    }
    std::ranges::sort(about);
    contrast[i] -= about[(about.size() - 1) / 2];
  }
  return contrast;
}

}  // namespace

std::vector<Fixture> FindFixtures(std::span<const PatchReading* const> views,
                                  const Appearance& appearance, std::span<const uint8_t> ignored) {
  std::vector<Feature> means(ignored.size());
  for (const PatchReading* view : views) {
    for (size_t patch = 0; patch < means.size(); ++patch) {
      const Feature white = Whitened(view->features[patch], appearance.whitening);
      for (size_t i = 0; i < white.size(); ++i)
        means[patch][i] += white[i] / static_cast<float>(views.size());
    }
  }
  const auto contrast = [](const Fixture& one) { return Dot(one.direction, one.direction); };
  std::vector<Fixture> fixtures;
  for (int patch = 0; patch < std::ssize(means); ++patch) {
    const Fixture fixture = {patch, StandingOut(means, patch, appearance.Patches().width), 1};
    if (ignored[patch] == 0 && contrast(fixture) > kLeastContrast) fixtures.push_back(fixture);
  }
  std::ranges::stable_sort(fixtures, std::greater(), contrast);
  fixtures.resize(std::min(fixtures.size(), kMostFixtures));
  for (Fixture& fixture : fixtures) {
    const float square = contrast(fixture);
    for (float& value : fixture.direction) value /= square;
  }
  return fixtures;
}

}  // namespace glitchwatch
