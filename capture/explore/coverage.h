#ifndef GLITCHWATCH_CAPTURE_EXPLORE_COVERAGE_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_COVERAGE_H_

#include <string>
#include <vector>

#include "frame/pixels.h"

namespace glitchwatch {

// The places that exploring has found, and when. Times are seconds of play, over all runs.
struct PlaceCoverage {
  double seconds = 0;
  std::vector<double> found_at;    // For each place, in order.
  std::vector<double> started_at;  // For each run of the game.
  // Small and in RGB, of every `places_per_picture`th place.
  std::vector<Image> pictures;
  size_t places_per_picture = 1;

  int64_t places() const { return std::ssize(found_at); }
  void AddPlace(const Image& picture);

  // The bytes of a PNG file: how the number of places grew, and below that their pictures.
  std::string Png() const;
  std::string Csv() const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_COVERAGE_H_
