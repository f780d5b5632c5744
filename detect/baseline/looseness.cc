#include "detect/baseline/looseness.h"

namespace glitchwatch {
namespace {

// A fault may look like a tick out, though not so often, nor for so long in all.
constexpr int kLeastLapses = 3;
constexpr double kLeastLapsedSeconds = 3;
constexpr double kPauseSeconds = 0.3;
// Of a run that is too short for those.
constexpr double kLeastShareOut = 0.5;

}  // namespace

void Looseness::Add(const Match& match, Timing timing) {
  seconds_ += match.seconds;
  // A run that has lost a frame lacks the twin of another, and is no less exact for that.
  if (match.kind == Match::Kind::kUnpaired && !match.out_of_phase) return;
  const double time = match.tonight.time;
  if (lapse_.frames > 0 && time - lapse_.last > kPauseSeconds) {
    lapses_ += lapse_.IsATickOut() ? 1 : -1;
    lapsed_seconds_ += lapse_.SecondsOut();
    lapse_ = {};
  }
  if (timing != Timing::kSame) {
    if (lapse_.frames++ == 0) lapse_.first = time;
    lapse_.last = time;
  }
  if (timing == Timing::kOut) {
    ++lapse_.out;
    seconds_out_ += match.seconds;
  }
  sure_ |=
      lapses_ >= 2 * kLeastLapses || lapsed_seconds_ + lapse_.SecondsOut() > kLeastLapsedSeconds;
}

bool Looseness::IsLoose() const {
  return sure_ || lapses_ + (lapse_.IsATickOut() ? 1 : 0) >= kLeastLapses ||
         seconds_out_ > kLeastShareOut * seconds_;
}

}  // namespace glitchwatch
