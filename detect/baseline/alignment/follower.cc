#include "detect/baseline/alignment/follower.h"

#include <algorithm>
#include <cmath>

#include "detect/baseline/measure/tear.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr double kLagSeconds = 1.2;
constexpr size_t kMostLagFrames = 96;
constexpr size_t kNeighbours = 3;  // On each side of a frame.
constexpr double kSecondsBetweenChecks = 0.3;
constexpr double kExactSeconds = 10;
constexpr double kLongestRepeatSeconds = 0.4;
// A frame that was lost is no further from its neighbour than this many of the steps around it.
constexpr double kMostSteps = 2;
constexpr float kCalmDistance = 0.08F;
// With more frames between two approved ones than this, the two runs' clocks tick apart.
constexpr double kOutOfPhaseShare = 0.25;

double Apart(const Sketch& a, const Sketch& b) { return cv::norm(a.blocks, b.blocks, cv::NORM_L1); }

// The same of fine detail, which a change of gamma leaves nearly alone.
double Unlike(const Sketch& a, const Sketch& b) {
  return cv::norm(a.texture, b.texture, cv::NORM_L1);
}

}  // namespace

bool Follower::Ready() const {
  return waiting() > kMostLagFrames ||
         (waiting() > 2 * kNeighbours &&
          aligner_.frame(waiting() - 1).time - aligner_.frame(0).time >= kLagSeconds);
}

// A frame's own curve may be only a little from the run's, so that a flash is not taken for gamma.
ToneCurve Follower::ToneFor(const Sketch& approved) {
  constexpr int kSettlingFits = 60;
  const std::optional<ToneCurve> own =
      ToneCurve::Fit(approved.blocks, aligner_.frame(0).sketch->blocks);
  if (!own.has_value()) return tone_;
  tone_fits_ = std::min(tone_fits_ + 1, kSettlingFits);
  tone_.bend += (own->bend - tone_.bend) / static_cast<float>(tone_fits_);
  tone_.lift += (own->lift - tone_.lift) / static_cast<float>(tone_fits_);
  float furthest = 4;
  for (const int level : {0, 40, 100, 180})
    furthest = std::max(furthest, std::abs(own->ChangeAt(level) - tone_.ChangeAt(level)));
  return {std::lerp(tone_.bend, own->bend, 4 / furthest),
          std::lerp(tone_.lift, own->lift, 4 / furthest)};
}

Match Follower::Compare(int64_t frame) {
  Match match = {
      .tonight = aligner_.frame(0), .approved_frame = frame, .approved = run_->SketchOf(frame)};
  if (match.approved == nullptr) {  // The file could not be read again.
    match.kind = Match::Kind::kOutside;
    return match;
  }
  match.tone = ToneFor(*match.approved);
  difference_.emplace(*match.tonight.sketch, *match.approved, match.tone);
  const cv::Mat excess = difference_->Excess();
  match.change = ChangeIn(excess);
  if (!match.change.Any()) return match;
  match.kind = Match::Kind::kWrong;
  match.excess = excess;
  return match;
}

// Outlines are too coarse to place a frame in which only something small moves.
Match Follower::CompareAround(int64_t frame) {
  Match match = Compare(frame);
  if (!match.Differs()) return match;
  int64_t nearest = frame;
  double least = Unlike(*match.tonight.sketch, *match.approved);
  for (const int64_t other : {frame - 1, frame + 1, frame - 2, frame + 2, frame - 3, frame + 3}) {
    const std::shared_ptr<const Sketch> sketch = run_->SketchOf(other);
    const double distance = sketch == nullptr ? least : Unlike(*match.tonight.sketch, *sketch);
    if (distance < least) std::tie(least, nearest) = std::pair(distance, other);
  }
  if (nearest == frame) return match;
  std::optional<FrameDifference> first = std::move(difference_);
  Match other = Compare(nearest);
  if (other.change.weight < match.change.weight / 2) return other;
  difference_ = std::move(first);
  return match;
}

// A frame that differs may only be in the wrong place.
void Follower::CheckPlace(Match& match) {
  if (match.tonight.time < next_check_) return;
  next_check_ = match.tonight.time + kSecondsBetweenChecks;
  still_ = !aligner_.Moving();
  bool in_step = aligner_.InStep();
  // Where little moves, an animation that loops is in step at every turn.
  if ((!in_step || (still_ && !confirmed_.has_value())) &&
      aligner_.Relocate(match.tonight.time - confirmed_.value_or(0))) {
    path_ = aligner_.Path();
    match = CompareAround(path_.front());
    match.relocated = true;
    in_step = aligner_.InStep();
  }
  if (in_step) confirmed_ = match.tonight.time;
  lost_ = !in_step && !still_;
}

// A torn frame may be placed one off, but the path then makes up for it.
bool Follower::SlipsWithin(size_t frames) const {
  const size_t ahead = std::min(frames, path_.size() - 1);
  return path_[ahead] - (previous_path_.empty() ? path_[0] : previous_path_[0]) !=
         static_cast<int64_t>(ahead + previous_path_.size());
}

// Whether, around here, either run repeats a frame or lacks one of the other's.
bool Follower::SlipsNearby(int64_t frame) {
  if (SlipsWithin(kNeighbours)) return true;
  std::vector<double> steps;
  for (int64_t at = frame - 2; at <= frame + 2; ++at) {
    const std::shared_ptr<const Sketch> from = run_->SketchOf(at);
    const std::shared_ptr<const Sketch> to = run_->SketchOf(at + 1);
    if (from != nullptr && to != nullptr) steps.push_back(Apart(*from, *to));
  }
  return !steps.empty() && std::ranges::min(steps) < 0.2 * std::ranges::max(steps);
}

void Follower::AllowForMotion(Match& match) {
  const Sketch& tonight = *match.tonight.sketch;
  const Sketch& approved = *match.approved;
  const bool slips = SlipsNearby(match.approved_frame);
  cv::Mat motion = cv::Mat::zeros(approved.blocks.size(), CV_8U);
  bool between = false;
  double step = 0;  // The furthest that a neighbour is from it.
  for (const int64_t by : {-1, 1, -2, 2}) {
    const std::shared_ptr<const Sketch> beside = run_->SketchOf(match.approved_frame + by);
    if (beside == nullptr || (std::abs(by) > 1 && !slips)) continue;
    motion = cv::max(motion, Distance(approved.blocks, beside->blocks));
    step = std::max(step, Apart(approved, *beside));
    between |= std::abs(by) == 1 && Unlike(tonight, *beside) < 0.95 * Unlike(approved, *beside);
  }
  cv::dilate(motion, motion, cv::Mat());
  const bool near = !ChangeIn(difference_->Excess(motion)).Any();

  // The approved frame is the twin of whichever of tonight's is most like it.
  const double own = Unlike(tonight, approved);
  const auto closer = [&](const TimedSketch& other) {
    return Unlike(*other.sketch, approved) < own;
  };
  bool taken = std::ranges::any_of(previous_, closer);
  for (size_t i = 1; i <= kNeighbours && i < waiting(); ++i) taken |= closer(aligner_.frame(i));

  if (near && between) between_share_ += 1 / static_cast<double>(std::min<int64_t>(taken_, 150));
  const bool lossy =
      match.tonight.time - last_slip_time_ < kExactSeconds || SlipsWithin(path_.size());
  if ((taken && (near ? slips || lossy : slips && Apart(tonight, approved) < kMostSteps * step)) ||
      (near && between_share_ > kOutOfPhaseShare)) {
    match.kind = Match::Kind::kUnpaired;
  } else if (near) {
    match.kind = Match::Kind::kNear;
  }
}

// Holding one approved frame would hide whatever should have appeared after it.
void Follower::CheckStall(Match& match) {
  const double held = match.tonight.time - time_at_place_;
  if (held < kLongestRepeatSeconds) return;
  const double time = run_->At(place_).time;
  const int64_t due = run_->FrameAt(time + std::min(held, 2 * kLongestRepeatSeconds));
  if (due <= place_ + 1) return;
  Match later = Compare(due);
  if (!later.Differs()) return;
  const Outline& outline = run_->At(place_).outline;
  later.resting =
      outline.DistanceTo(run_->At(run_->FrameAt(time - 0.2)).outline) < 2 * kCalmDistance;
  later.kind = Match::Kind::kStalled;
  match = std::move(later);
}

// A game that ticks less often than it draws shows one moment in several frames.
std::shared_ptr<const Sketch> Follower::Beside(const Match& match) {
  const double apart = Apart(*match.tonight.sketch, *match.approved);
  std::shared_ptr<const Sketch> best;
  for (const int64_t way : {-1, 1}) {
    for (int64_t by = 1; by <= static_cast<int64_t>(kNeighbours); ++by) {
      const std::shared_ptr<const Sketch> other = run_->SketchOf(match.approved_frame + way * by);
      if (other == nullptr || Apart(*other, *match.approved) < apart / 2) continue;
      if (best == nullptr ||
          Apart(*other, *match.tonight.sketch) < Apart(*best, *match.tonight.sketch))
        best = other;
      break;
    }
  }
  return best != nullptr ? best : run_->SketchOf(match.approved_frame + 1);
}

bool Follower::ShowsATear(const Match& match) {
  const std::shared_ptr<const Sketch> before = run_->SketchOf(match.approved_frame - 1);
  const std::shared_ptr<const Sketch> after = run_->SketchOf(match.approved_frame + 1);
  if (previous_.size() < 2 || waiting() < 2 || before == nullptr || after == nullptr) return false;
  return IsTorn({previous_.end()[-2].sketch.get(), previous_.back().sketch.get(),
                 match.tonight.sketch.get(), aligner_.frame(1).sketch.get()},
                {before.get(), match.approved.get(), after.get()});
}

Match Follower::Take() {
  path_ = aligner_.Path();
  run_->Pass(path_.front());
  ++taken_;
  between_share_ *= 1 - 1 / static_cast<double>(std::min<int64_t>(taken_, 150));
  Match match = CompareAround(path_.front());
  if (match.Differs()) AllowForMotion(match);
  if (match.Differs()) CheckPlace(match);
  if (match.relocated && match.Differs()) AllowForMotion(match);
  if (match.kind == Match::Kind::kSame) confirmed_ = match.tonight.time;

  const double time = match.tonight.time;
  const int64_t place = path_.front();
  const bool held = !previous_.empty() && place == place_;
  const double seconds = previous_.empty() ? 0 : time - previous_.back().time;
  const double slip = run_->At(place).time - run_->At(run_->Reach(place_) ? place_ : place).time;
  if (!held || match.Differs()) time_at_place_ = time;
  place_ = place;
  const bool relocated = match.relocated;
  if (match.kind == Match::Kind::kSame && place > 0) CheckStall(match);
  // The path waits at either end of the approved run for as long as tonight's is outside it.
  const bool early = place == 0 && path_.size() > 1 && path_[1] == 0;
  if (match.kind != Match::Kind::kSame && (early || (held && !run_->Reach(place + 1))))
    match.kind = Match::Kind::kOutside;

  if (match.kind == Match::Kind::kUnpaired) last_slip_time_ = time;
  const auto uneven = [](int64_t a, int64_t b) { return b != a + 1; };
  match.exact = time - last_slip_time_ > kExactSeconds && !held &&
                std::ranges::adjacent_find(path_, uneven) == path_.end();
  if (match.change.Any()) match.beside = Beside(match);
  match.torn = match.change.Any() && ShowsATear(match);
  match.approved_time = run_->At(place).time;
  match.out_of_phase = between_share_ > kOutOfPhaseShare;
  match.seconds = seconds;
  match.slip = slip - seconds;
  match.relocated = relocated;
  match.lost = lost_ && match.Differs() && !match.tonight.sketch->outline.IsFlat();
  match.still = still_;
  match.calm = previous_.empty() || match.tonight.sketch->outline.DistanceTo(
                                        previous_.back().sketch->outline) < kCalmDistance;

  previous_.push_back(aligner_.frame(0));
  previous_path_.push_back(place);
  if (previous_.size() > kNeighbours) {
    previous_.pop_front();
    previous_path_.pop_front();
  }
  aligner_.Pop();
  return match;
}

}  // namespace glitchwatch
