#ifndef GLITCHWATCH_TRAINING_COLOUR_DRIFT_NORMS_H_
#define GLITCHWATCH_TRAINING_COLOUR_DRIFT_NORMS_H_

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "models/appearance/colour_network.h"

namespace glitchwatch {

struct MatchedMoment {
  const PatchReading* reading = nullptr;
  std::vector<int> views;  // The nearest, apart from those of its own few seconds.
  double seconds = 0;      // Until the next.
};

// With less clean play than this, chance differences could not be told from a drift.
inline constexpr double kLeastSecondsForNorms = 60;

// For each other way to capture the game, how it changes the pooled traits of each run of pictures.
using CaptureShifts = std::vector<std::vector<Traits>>;

// `runs` are of equal length, each in the order of play.
absl::StatusOr<CaptureShifts> MeasureCaptureShifts(const ColourNetwork& network,
                                                   std::span<const std::vector<const Image*>> runs,
                                                   int threads);

// Gives an Appearance that has its views and whitening its Norms. `views` are the readings of its
// first so many views, and `moments` is clean play in order.
void FitNorms(std::span<const PatchReading* const> views, std::span<const MatchedMoment> moments,
              const CaptureShifts& shifts, std::span<const Region> masks, Appearance& appearance);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_COLOUR_DRIFT_NORMS_H_
