#ifndef GLITCHWATCH_DETECT_BASELINE_ALIGNMENT_FOLLOWER_H_
#define GLITCHWATCH_DETECT_BASELINE_ALIGNMENT_FOLLOWER_H_

#include <deque>
#include <memory>

#include "detect/baseline/alignment/aligner.h"
#include "detect/baseline/alignment/match.h"
#include "detect/baseline/measure/frame_difference.h"

namespace glitchwatch {

// Follows tonight's frames through one approved run, and says how each compares.
class Follower {
 public:
  explicit Follower(std::unique_ptr<ApprovedRun> run) : run_(std::move(run)), aligner_(*run_) {}

  void Push(TimedSketch frame) { aligner_.Push(std::move(frame)); }
  size_t waiting() const { return aligner_.size(); }
  // Whether enough frames have come after the oldest to place it.
  bool Ready() const;

  // Judges the oldest waiting frame.
  Match Take();

  double SecondsLeft() { return run_->SecondsAfter(place_); }
  const absl::Status& status() const { return run_->status(); }

 private:
  Match Compare(int64_t frame);
  Match CompareAround(int64_t frame);
  void CheckPlace(Match& match);
  void AllowForMotion(Match& match);
  void CheckStall(Match& match);
  bool SlipsWithin(size_t frames) const;
  bool SlipsNearby(int64_t frame);
  bool ShowsATear(const Match& match);
  std::shared_ptr<const Sketch> Beside(const Match& match);
  ToneCurve ToneFor(const Sketch& approved);

  const std::unique_ptr<ApprovedRun> run_;
  Aligner aligner_;
  std::vector<int64_t> path_;                  // Of the waiting frames.
  std::deque<TimedSketch> previous_;           // The last few that were taken,
  std::deque<int64_t> previous_path_;          // and their places.
  std::optional<FrameDifference> difference_;  // Of the last pair compared.
  int64_t place_ = 0;
  double time_at_place_ = 0;  // Tonight's, when it got there.
  double next_check_ = 0;
  double last_slip_time_ = -1e9;
  std::optional<double> confirmed_;  // When a frame was last the same, or in step.
  bool lost_ = false;
  bool still_ = false;
  ToneCurve tone_;
  int tone_fits_ = 0;
  double between_share_ = 0;  // Of recent frames, those that fell between two approved ones.
  int64_t taken_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_ALIGNMENT_FOLLOWER_H_
