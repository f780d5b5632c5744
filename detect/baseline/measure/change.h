#ifndef GLITCHWATCH_DETECT_BASELINE_MEASURE_CHANGE_H_
#define GLITCHWATCH_DETECT_BASELINE_MEASURE_CHANGE_H_

#include <span>
#include <vector>

#include "detect/baseline/measure/spots.h"

namespace glitchwatch {

// Where two pictures differ by more than is tolerated.
struct Change {
  std::vector<Region> regions;  // The greatest first. None if the pictures are the same.
  double share = 0;             // Of the picture.
  double weight = 0;            // Orders the changes of one recording.

  bool Any() const { return !regions.empty(); }
  Region Bounds() const;

  // The spots are of a map of that size, the greatest first.
  static Change Of(std::span<const Spot> spots, cv::Size size);
};

// From 0.5 for a speck to 1 for the whole picture.
double SeverityOf(const Change& change);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_MEASURE_CHANGE_H_
