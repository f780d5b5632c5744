#include "detect/baseline/alignment/aligner.h"

#include <algorithm>
#include <cmath>

namespace glitchwatch {
namespace {

// The approved frames that are tried for each frame, around where the best path so far leads.
constexpr int64_t kBandBehind = 24;
constexpr int64_t kBandAhead = 24;

// Costs are logarithms of distances, so a frame that fits twice as well gains 0.7.
constexpr float kNoiseDistance = 0.02F;
constexpr float kSlipCost = 0.5F;  // Of a frame that is repeated or dropped.
constexpr float kCostOfEachFurtherSlip = 0.15F;
constexpr float kWaitCost = 0.08F;   // Of a frame before the approved run or after it.
constexpr float kStartCost = 0.05F;  // For each frame from where a path is expected to start.

constexpr double kSearchSecondsAhead = 120;
constexpr double kSearchSecondsBehind = 10;
constexpr int kMostRewinds = 16;  // Each reads the approved run from its start.
constexpr double kQuerySeconds = 0.8;
constexpr size_t kQueryFrames = 10;
constexpr double kStillSeconds = 0.3;
constexpr float kStillDistance = 0.15F;

float SlipCost(double frames) {
  const auto slip = static_cast<float>(std::abs(frames));
  return kSlipCost * std::min(slip, 1.0F) + kCostOfEachFurtherSlip * std::max(slip - 1, 0.0F);
}

}  // namespace

int64_t Aligner::Step::Best() const {
  return first + (std::ranges::min_element(costs) - costs.begin());
}

Aligner::Step Aligner::Extend(TimedSketch frame, const Step* before, double start) {
  const double elapsed = before == nullptr ? 0 : frame.time - before->frame.time;
  const int64_t middle = run_.FrameAt(
      before == nullptr ? start : run_.At(before->Best()).time + std::clamp(elapsed, 0.0, 1.0));
  Step step = {std::move(frame),
               std::max(before == nullptr ? 0 : before->first, middle - kBandBehind)};
  while (!run_.Reach(step.first)) ++step.first;
  const double rate = run_.frame_rate();
  // At another frame rate, a step of either whole number around the expected one is free.
  const double rounding = std::abs(std::remainder(elapsed * rate, 1.0)) > 0.1 ? 0.7 : 0;
  for (int64_t to = step.first; to <= middle + kBandAhead && run_.Reach(to); ++to) {
    const ApprovedRun::Moment& moment = run_.At(to);
    float least = before == nullptr ? kStartCost * static_cast<float>(std::abs(to - middle)) : 1e9F;
    int64_t from = to;
    for (size_t i = 0; before != nullptr && i < before->costs.size(); ++i) {
      const int64_t earlier = before->first + static_cast<int64_t>(i);
      if (earlier > to) break;
      if (before->costs[i] >= least) continue;
      const double slip = std::abs(moment.time - run_.At(earlier).time - elapsed) * rate;
      const bool waits = earlier == to && (to == 0 || (to == middle && !run_.Reach(to + 1)));
      const float cost =
          before->costs[i] + (waits ? kWaitCost : SlipCost(std::max(0.0, slip - rounding)));
      if (cost < least) std::tie(least, from) = std::pair(cost, earlier);
    }
    step.costs.push_back(
        least + std::log(kNoiseDistance + step.frame.sketch->outline.DistanceTo(moment.outline)));
    step.from.push_back(from);
  }
  const float least = std::ranges::min(step.costs);
  for (float& cost : step.costs) cost -= least;
  return step;
}

void Aligner::Push(TimedSketch frame) {
  const Step* before = !steps_.empty() ? &steps_.back() : (popped_ ? &*popped_ : nullptr);
  steps_.push_back(Extend(std::move(frame), before, 0));
}

std::vector<int64_t> Aligner::Path() const {
  std::vector<int64_t> path(steps_.size());
  int64_t at = steps_.back().Best();
  for (size_t i = steps_.size(); i-- > 0;) {
    path[i] = at;
    at = steps_[i].from[at - steps_[i].first];
  }
  return path;
}

void Aligner::Pop() {
  popped_ = std::move(steps_.front());
  steps_.pop_front();
}

float Aligner::DistanceAt(double time) {
  const double start = frame(0).time;
  size_t count = 1;
  while (count < size() && frame(count).time - start <= kQuerySeconds) ++count;
  const size_t stride = (count + kQueryFrames - 1) / kQueryFrames;
  float sum = 0;
  float samples = 0;
  for (size_t i = 0; i < count; i += stride, ++samples) {
    const int64_t middle = run_.FrameAt(time + frame(i).time - start);
    float least = 1;
    for (int64_t near = middle - 1; near <= middle + 1; ++near) {
      if (run_.Reach(near))
        least = std::min(least, frame(i).sketch->outline.DistanceTo(run_.At(near).outline));
    }
    sum += least;
  }
  return sum / samples;
}

float Aligner::DistanceAround(double time) {
  float least = 1;
  for (const double off : {-0.5, -0.25, 0.25, 0.5}) least = std::min(least, DistanceAt(time + off));
  return least;
}

bool Aligner::InStep() {
  const double time = run_.At(Path().front()).time;
  const float distance = DistanceAt(time);
  return DistanceAround(time) - distance > std::min(0.04F, 0.005F + 0.3F * distance);
}

bool Aligner::Moving() const {
  const Outline& first = frame(0).sketch->outline;
  return std::ranges::any_of(steps_, [&](const Step& step) {
    return step.frame.time - frame(0).time <= kQuerySeconds &&
           step.frame.sketch->outline.DistanceTo(first) > 2 * kStillDistance;
  });
}

bool Aligner::StillAt(int64_t frame) {
  const ApprovedRun::Moment& moment = run_.At(frame);
  return moment.outline.DistanceTo(run_.At(run_.FrameAt(moment.time - kStillSeconds)).outline) <
         kStillDistance;
}

bool Aligner::Relocate(double unsure_seconds) {
  // The last few frames of a run are too few to tell one visit to a place from another.
  if (frame(size() - 1).time - frame(0).time < kQuerySeconds / 2 && popped_.has_value())
    return false;
  const int64_t here = Path().front();
  const double now = run_.At(here).time;
  const float current = DistanceAt(now);
  // A still picture could be from anywhere, so it is looked for only up to the end of what is
  // still in the approved run: the rest of a longer loading screen.
  const bool moving = Moving();
  const bool back = run_.rewinds() < kMostRewinds && !frame(0).sketch->outline.IsFlat();
  double last = now + kSearchSecondsAhead;
  std::optional<double> found;
  float least = current;
  const auto consider = [&](double time) {
    const float distance = DistanceAt(time);
    if (distance > (found && std::abs(time - *found) < kStillSeconds ? 1 : 0.9F) * least) return;
    const bool fits = distance < 0.6F * current - 0.005F && distance < 2 * kStillDistance;
    if (fits || (moving && DistanceAround(time) - distance > 0.08F))
      std::tie(found, least) = std::pair(time, distance);
  };
  const double first = now - unsure_seconds - (moving ? kSearchSecondsBehind : kQuerySeconds);
  for (int64_t at = here; back && run_.Reach(at) && run_.At(at).time >= first; --at)
    consider(run_.At(at).time);
  // Tonight's run may have begun a moment before the approved one.
  for (int step = 0; back && first < 0 && 0.05 * step < kStillSeconds; ++step)
    consider(0.05 * step - kStillSeconds);
  for (int64_t at = here + 1; run_.Reach(at) && run_.At(at).time <= last; ++at) {
    const double time = run_.At(at).time;
    consider(time);
    if (!moving && !StillAt(at) && popped_.has_value()) last = std::min(last, time + 1);
    if (found.has_value() && least < kStillDistance && least < current / 3)
      last = std::min(last, *found + 1);
  }
  if (!found.has_value()) return false;

  run_.Pass(run_.FrameAt(*found));
  for (size_t i = 0; i < size(); ++i) {
    steps_[i] = Extend(steps_[i].frame, i == 0 ? nullptr : &steps_[i - 1], *found);
  }
  return true;
}

}  // namespace glitchwatch
