#include "detect/inspectors/evidence/unknown_place.h"

#include <algorithm>

#include "detect/inspectors/picture_facts.h"

namespace glitchwatch {

bool IsUnknownPlace(const AppearanceScore& score, const DriftReading& drift, const Image& picture) {
  const auto chance = [&score](Flaw flaw) { return score.flaws[static_cast<size_t>(flaw)]; };
  // New art looks a little like every flaw. A plain fault looks like one.
  const float plain = std::max(
      {chance(Flaw::kFlat) + chance(Flaw::kBlur), chance(Flaw::kChecks), chance(Flaw::kTint)});
  // Each of a new level's patches may pass for a known one. Its layout and its drift do not.
  const bool elsewhere = drift.strange_layout && drift.size > 1.1;
  if ((score.place_distance <= score.levels.place && !elsewhere) || IsBlank(picture)) return false;
  // Another game's sky is flat too.
  return score.small_fault <= 3 || plain <= 0.6F || !ShowsTheGame(score);
}

// Some patch of any busy picture passes for a landmark, but seldom in the landmark's place.
bool ShowsTheGame(const AppearanceScore& score) {
  return 3 * std::ranges::count(score.sightings, true, &AppearanceScore::Sighting::in_place) >=
         std::ssize(score.sightings);
}

}  // namespace glitchwatch
