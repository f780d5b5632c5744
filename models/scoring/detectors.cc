#include "models/scoring/detectors.h"

#include <algorithm>
#include <array>

#include "models/appearance/appearance_scorer.h"

namespace glitchwatch {

std::span<const Detector> DetectorTable() {
  static constexpr std::array kTable = {Detector{"motion", 1, false, nullptr},
                                        Detector{"comparator", 1, true, WithComparator}};
  return kTable;
}

const Detector& DetectorOf(const Model& model) {
  return *std::ranges::find(DetectorTable(), model.appearance != nullptr, &Detector::has_views);
}

}  // namespace glitchwatch
