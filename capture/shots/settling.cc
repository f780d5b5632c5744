#include "capture/shots/settling.h"

#include <cstring>
#include <utility>

namespace glitchwatch {
namespace {

// Longer than a step of any animation that looks like motion.
constexpr double kSecondsOfStillness = 0.2;
constexpr int kLeastStepsOfStillness = 2;
// A spinner or a cursor covers less of the screen than this, and a fade or a panel more.
constexpr double kLargestQuietShare = 0.02;

double ChangedShare(const Image& before, const Image& after) {
  if (before.size != after.size) return 1;
  size_t changed = 0;
  for (size_t at = 0; at < after.pixels.size(); at += 3)
    changed += std::memcmp(&before.pixels[at], &after.pixels[at], 3) != 0 ? 1 : 0;
  return static_cast<double>(changed) / static_cast<double>(after.size.Area());
}

}  // namespace

bool Settling::Stretch::HasLasted(double time) const {
  return steps >= kLeastStepsOfStillness && time - since > kSecondsOfStillness - 1e-6;
}

Settling::Settling(Image first, double time)
    : first_(std::move(first)),
      start_(time),
      latest_(first_),
      latest_time_(time),
      still_{time},
      quiet_{time} {}

bool Settling::Add(Image frame, double time) {
  const double changed = ChangedShare(latest_, frame);
  const bool quiet = changed <= kLargestQuietShare;
  if (!quiet && quiet_.HasLasted(latest_time_)) return true;  // The game has gone on.
  still_ = changed == 0 ? Stretch{still_.since, still_.steps + 1} : Stretch{time};
  quiet_ = quiet ? Stretch{quiet_.since, quiet_.steps + 1} : Stretch{time};
  latest_ = std::move(frame);
  latest_time_ = time;
  return still_.HasLasted(time) || time - start_ > kSecondsToSettle - 1e-6;
}

}  // namespace glitchwatch
