#include "detect/baseline/measure/change.h"

#include <algorithm>
#include <cmath>

namespace glitchwatch {

Region Change::Bounds() const {
  Region all = regions.empty() ? Region() : regions.front();
  for (const Region& one : regions) {
    all = {std::min(all.left, one.left), std::min(all.top, one.top), std::max(all.right, one.right),
           std::max(all.bottom, one.bottom)};
  }
  return all;
}

Change Change::Of(std::span<const Spot> spots, cv::Size size) {
  constexpr size_t kMostRegions = 12;
  Change change;
  for (const Spot& spot : spots) {
    change.weight += spot.weight;
    change.share += spot.area / static_cast<double>(size.area());
    if (change.regions.size() < kMostRegions) change.regions.push_back(RegionOf(spot.box, size));
  }
  return change;
}

double SeverityOf(const Change& change) { return 0.5 + 0.5 * std::sqrt(change.share); }

}  // namespace glitchwatch
