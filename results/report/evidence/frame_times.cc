#include "results/report/evidence/frame_times.h"

#include <algorithm>
#include <cmath>

namespace glitchwatch {

void FrameTimes::Add(double seconds) {
  if (!std::isgreater(seconds, 0)) return;
  Bin& bin = bins_[static_cast<int>(std::floor(100 * std::log(seconds)))];
  ++bin.count;
  bin.sum += seconds;
  ++count_;
  most_ = std::max(most_, seconds);
}

std::optional<FramePercentiles> FrameTimes::Percentiles() const {
  if (count_ == 0) return std::nullopt;
  const auto at = [this](int64_t percent) {
    int64_t seen = 0;
    for (const auto& [key, bin] : bins_) {
      seen += bin.count;
      if (100 * seen >= percent * count_) return bin.sum / static_cast<double>(bin.count);
    }
    return most_;
  };
  return FramePercentiles{at(50), at(90), at(99), most_};
}

}  // namespace glitchwatch
