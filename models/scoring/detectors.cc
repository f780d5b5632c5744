#include "models/scoring/detectors.h"

#include <array>

#include "models/appearance/appearance_scorer.h"

namespace glitchwatch {

std::span<const Detector> DetectorTable() {
  // Each is a folder of models/. The first two keep their places.
  static constexpr std::array kTable = {
      Detector{.name = "motion", .version = 1},
      Detector{.name = "comparator", .version = 1, .extend = WithComparator, .has_views = true},
  };
  return kTable;
}

const Detector& MotionDetector() { return DetectorTable()[0]; }
const Detector& ComparatorDetector() { return DetectorTable()[1]; }

}  // namespace glitchwatch
