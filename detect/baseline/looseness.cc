#include "detect/baseline/looseness.h"


namespace glitchwatch {
namespace {

constexpr int kLeastLapses = 4;
constexpr double kLongLapseSeconds = 3;
// Of the run. Under a camera that stands still, only the things in view can be out.
constexpr double kLeastExplainedShare = 0.5;

}  // namespace

void Looseness::Add(const Match& match, const Warped* warped, bool explained) {
  seconds_ += match.seconds;
  // A run that has lost a frame lacks the twin of another, and is no less exact for that.
  if (match.kind == Match::Kind::kUnpaired && !match.out_of_phase) return;
  const ViewPlace view = warped != nullptr ? warped->view : ViewPlace::kSame;
  if (view == ViewPlace::kOut || (warped != nullptr && explained && !warped->view_moves))
    explained_seconds_ += match.seconds;
  if (view == ViewPlace::kSame) {
    if (lapse_.IsATickOut()) ++lapses_;
    // A tear that comes and goes is whole now and then.
    if (lapse_.frames > 0 && lapse_.out == 0) --lapses_;
    lapse_ = {};
  } else {
    ++lapse_.frames;
    lapse_.out += view == ViewPlace::kOut ? 1 : 0;
    lapse_.seconds += match.seconds;
  }
  sure_ |= lapses_ >= kLeastLapses || (lapse_.IsATickOut() && lapse_.seconds > kLongLapseSeconds);
}

bool Looseness::IsLoose() const { return sure_ || explained_seconds_ > kLeastExplainedShare * seconds_; }

}  // namespace glitchwatch
