#include "models/scoring/evidence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/networks/cells.h"

namespace glitchwatch {

float HottestMean(std::span<const float> values, double share) {
  // Highest first. Few values are ever among them, so this is several times as quick as a heap.
  std::vector<float> hottest(TopCount(share, static_cast<int>(values.size())), -HUGE_VALF);
  for (const float value : values) {
    if (value <= hottest.back()) continue;
    auto place = hottest.end() - 1;
    for (; place != hottest.begin() && place[-1] < value; --place) *place = place[-1];
    *place = value;
  }
  return std::accumulate(hottest.begin(), hottest.end(), 0.F) / static_cast<float>(hottest.size());
}

HeatMap HeatOf(std::span<const float> log_odds, Size patches) {
  const float peak = std::ranges::max(log_odds);
  const float floor = std::min(peak - 5, -2.F);
  const float range = std::max(peak, 3.F) - floor;
  HeatMap heat = {patches};
  for (const float odds : log_odds) {
    const float share = std::max(0.F, odds - floor) / range;
    heat.cells.push_back(static_cast<uint8_t>(255 * share * std::sqrt(share)));
  }
  return heat;
}

}  // namespace glitchwatch
