#include "detect/baseline/looseness.h"

namespace glitchwatch {
namespace {

// A fault may look like a tick out, though not so often, nor for so long in all.
constexpr int kLeastLapses = 3;
constexpr double kLeastLapsedSeconds = 3;
constexpr double kPauseSeconds = 0.3;
// Of the run. Under a camera that stands still, only the things in view can be out.
constexpr double kLeastExplainedShare = 0.5;

}  // namespace

void Looseness::Add(const Match& match, const Warped* warped, bool explained) {
  seconds_ += match.seconds;
  // A run that has lost a frame lacks the twin of another, and is no less exact for that.
  if (match.kind == Match::Kind::kUnpaired && !match.out_of_phase) return;
  const CameraPlace camera = warped != nullptr ? warped->camera : CameraPlace::kSame;
  const double time = match.tonight.time;
  if (lapse_.frames > 0 && time - lapse_.last > kPauseSeconds) {
    lapses_ += lapse_.IsATickOut() ? 1 : -1;
    lapsed_seconds_ += lapse_.SecondsOut();
    lapse_ = {};
  }
  // It goes on while any part of the picture is a step out.
  if (camera != CameraPlace::kSame || (warped != nullptr && explained)) lapse_.last = time;
  if (camera == CameraPlace::kOut || (warped != nullptr && explained && !warped->camera_moves))
    explained_seconds_ += match.seconds;
  if (camera != CameraPlace::kSame) {
    if (lapse_.frames++ == 0) lapse_.first = time;
    lapse_.out += camera == CameraPlace::kOut ? 1 : 0;
  }
  sure_ |=
      lapses_ >= 2 * kLeastLapses || lapsed_seconds_ + lapse_.SecondsOut() > kLeastLapsedSeconds;
}

bool Looseness::IsLoose() const {
  return sure_ || lapses_ >= kLeastLapses || explained_seconds_ > kLeastExplainedShare * seconds_;
}

}  // namespace glitchwatch
