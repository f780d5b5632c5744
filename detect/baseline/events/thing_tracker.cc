#include "detect/baseline/events/thing_tracker.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "detect/baseline/measure/frame_difference.h"
#include "detect/description/frame_description.h"
#include "detect/events/event_tracker.h"
#include "media/mat.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

// In a loose test a small thing may pop in a second late, so a difference must cover this share of
// the picture for a second, or more for less. Whatever its size, the time is within these bounds.
constexpr double kLooseShareSeconds = 0.006;
constexpr double kLeastLooseSeconds = 0.25;
constexpr double kMostLooseSeconds = 2;
// A few runs show only some of the places that a test's noise can be in.
constexpr double kTimesLongerIfNoisy = 2;
constexpr double kLeastLooseFrames = 3;
// Its things leave the view and come back, and a warp may hide a small one for a moment.
constexpr double kLooseQuietSeconds = 2;
// A fault may flicker, and a tear shows only in some frames.
constexpr double kFlickerFading = 0.93;
constexpr double kLooseFading = 0.85;

constexpr size_t kMostThings = 12;
// After so many have ended, each thing's glimpse lasts until the run's end.
constexpr int kMostGlimpses = 200;
constexpr double kDescribedEverySeconds = 0.5;
constexpr double kMostLoadingShare = 0.1;
constexpr int kNearBlocks = 3;

// One frame is enough where every frame has had its twin. Elsewhere it may be one that was lost.
double ExactEvidenceOf(const Match& match) {
  if (match.kind <= Match::Kind::kNear) return 0.26;
  return match.exact ? 1 : 0.34;
}

double LooseEvidenceOf(const Match& match, const Spot& spot, bool noisy) {
  const double share = spot.area / static_cast<double>(match.tonight.sketch->blocks.total());
  const double needed = std::clamp((noisy ? kTimesLongerIfNoisy : 1) * kLooseShareSeconds / share,
                                   kLeastLooseSeconds, kMostLooseSeconds);
  return std::min(match.seconds / needed, 1 / kLeastLooseFrames);
}

Spot SpotIn(const cv::Mat& excess, const cv::Rect& box) {
  const cv::Rect own = cv::boundingRect(excess(box)) + box.tl();
  if (own.empty()) return {};
  return {own, excess(own).clone(), cv::sum(excess(own))[0], cv::countNonZero(excess(own))};
}

}  // namespace

ThingTracker::ThingTracker(Judging judging, bool learns)
    : judging_(judging),
      learns_(learns),
      persistence_(IsLoose() && judging != Judging::kTears ? kLooseFading : kFlickerFading) {}

double ThingTracker::EvidenceOf(const Match& match, const Spot& spot) const {
  if (judging_ == Judging::kTears) return 1 / kLeastLooseFrames;
  return IsLoose() ? LooseEvidenceOf(match, spot, judging_ == Judging::kLooseAndNoisy)
                   : ExactEvidenceOf(match);
}

size_t ThingTracker::NewOrLikest(const Shift& shift) {
  if (things_.size() < kMostThings) {
    things_.emplace_back();
    return things_.size() - 1;
  }
  return std::ranges::max_element(
             things_, {},
             [&shift](const Followed& one) { return one.thing.shift.Likeness(shift); }) -
         things_.begin();
}

size_t ThingTracker::PinnedThing(const cv::Rect& box, const Shift& shift) {
  for (size_t i = 0; i < things_.size(); ++i) {
    std::optional<cv::Rect>& pinned = things_[i].thing.pinned;
    if (!pinned.has_value() || (*pinned & box).empty()) continue;
    *pinned |= box;
    return i;
  }
  const size_t number = NewOrLikest(shift);
  if (things_[number].thing.weight == 0) things_[number].thing.pinned = box;
  return number;
}

// A spot goes on from a thing that was just there, or is one that has changed in the same way.
size_t ThingTracker::ThingInTheScene(const Spot& spot, const Shift& shift, bool astray) {
  const cv::Rect near =
      spot.box - cv::Point(kNearBlocks, kNearBlocks) + cv::Size(2 * kNearBlocks, 2 * kNearBlocks);
  std::optional<size_t> best;
  double best_likeness = -HUGE_VAL;
  for (size_t i = 0; i < things_.size(); ++i) {
    const Followed& one = things_[i];
    // It has no say over a spot that is much greater, such as a wall that passes behind it.
    if (one.thing.pinned.has_value() && 2 * (*one.thing.pinned & spot.box).area() < spot.box.area())
      continue;
    const bool is_near = astray ? one.open.has_value()
                                : std::ranges::any_of(one.boxes, [&near](const cv::Rect& box) {
                                    return !(box & near).empty();
                                  });
    const double likeness = one.thing.shift.Likeness(shift) + (is_near ? 1 - kSameThing : 0);
    if (likeness > best_likeness && (is_near || likeness > kSameThing))
      std::tie(best, best_likeness) = std::pair(i, likeness);
  }
  return best.has_value() ? *best : NewOrLikest(shift);
}

void ThingTracker::Describe(Followed& followed, const Match& shown, const Leftover& left,
                            const Spot& greatest) {
  Thing& thing = followed.thing;
  const SpotInPictures seen = {shown.tonight.sketch->rgb, left.approved->rgb, greatest, kBlockSide};
  if (!thing.best.has_value() || greatest.weight > thing.best->spot.weight) {
    thing.best = seen;
    thing.best_tonight = shown.tonight.sketch;
    thing.best_approved = left.approved;
    thing.best_frame = shown.tonight.index;
  }
  if (std::abs(shown.tonight.time - followed.described_at) < kDescribedEverySeconds) return;
  followed.described_at = shown.tonight.time;
  thing.verbs[static_cast<size_t>(VerbOf(seen))] += greatest.weight;
  const Image changed = ToImage(shown.excess > 0);
  const Image approved = ToImage(left.approved->rgb);
  thing.description.Add(DescribeFrame(*shown.tonight.sketch->picture, std::array{&approved},
                                      {changed.size, changed.pixels}, /*approved=*/true),
                        std::sqrt(shown.change.share));
}

void ThingTracker::Extend(Followed& followed, const Match& match, const Leftover& left,
                          SpotsOfAThing found, const cv::Mat& since, bool astray) {
  std::ranges::stable_sort(found.spots, std::greater(), &Spot::weight);
  Match shown = match;
  shown.change = Change::Of(found.spots, since.size());
  shown.excess = Painted(found.spots, since.size());
  followed.boxes.clear();
  for (const Spot& spot : found.spots) followed.boxes.push_back(spot.box);
  Thing& thing = followed.thing;
  if (!followed.open.has_value()) {
    double began = 0;
    cv::minMaxLoc(since, &began, nullptr, nullptr, nullptr, shown.excess);
    const int64_t after = thing.glimpses.empty() ? 0 : thing.glimpses.back().last.frame + 1;
    const FrameTime first = *std::ranges::lower_bound(
        recent_, std::min(match.tonight.index, std::max(after, static_cast<int64_t>(began))), {},
        &FrameTime::frame);
    followed.open = {{.first = first, .context = match.tonight.context},
                     lead_in_.From(first.frame)};
  }
  Glimpse& glimpse = followed.open->glimpse;
  glimpse.last = recent_.back();
  ++glimpse.frames;
  const bool stalled = match.kind == Match::Kind::kStalled;
  if (stalled) ++glimpse.stalled;
  if (stalled || (match.calm && shown.change.share < kMostLoadingShare)) ++glimpse.waiting;
  if (astray && glimpse.frames > 1) return;

  if (thing.heat.empty()) thing.heat = cv::Mat::zeros(since.size(), CV_32F);
  cv::add(thing.heat, shown.excess, thing.heat, cv::noArray(), CV_32F);
  thing.shift += found.shift;
  thing.weight += shown.change.weight;
  Describe(followed, shown, left, found.spots.front());
  if (shown.change.weight > followed.open->worst.change.weight)
    followed.open->worst = std::move(shown);
}

void ThingTracker::End(Followed& followed) {
  Followed::Open open = *std::exchange(followed.open, std::nullopt);
  Glimpse& glimpse = open.glimpse;
  glimpse.worst_frame = open.worst.tonight.index;
  glimpse.change = open.worst.change;
  glimpse.pictures = open.reel.Develop(open.worst, glimpse.change.regions.front());
  followed.thing.glimpses.push_back(std::move(glimpse));
  followed.boxes.clear();
  ++ended_;
}

void ThingTracker::Add(const Match& match, const Leftover* left, bool astray) {
  recent_.push_back({match.tonight.index, match.tonight.time});
  while (recent_.front().time < match.tonight.time - kMostLooseSeconds) recent_.pop_front();
  lead_in_.Roll(match);
  for (Followed& followed : things_) {
    if (!followed.open.has_value()) continue;
    followed.open->reel.Add(match);
    const double quiet = match.tonight.time - followed.open->glimpse.last.time;
    if (quiet >= (IsLoose() ? kLooseQuietSeconds : kQuietSeconds) && ended_ < kMostGlimpses)
      End(followed);
  }
  const auto evidence = [&](const Spot& spot) { return EvidenceOf(match, spot); };
  Persistence::Lasting lasting =
      persistence_.Add(left == nullptr ? cv::Mat() : (IsLoose() ? left->if_loose : left->if_exact),
                       evidence, match.tonight.index);
  if (left == nullptr) return;
  if (things_.empty() && !match.lost) seen_.Learn(left->PairOf(match), lasting.nearly);
  if (lasting.excess.empty() || learns_) return;

  const Sketch& tonight = *match.tonight.sketch;
  const auto shift_of = [&](const Spot& spot) {
    return Shift(spot, tonight.blocks, tonight.texture, left->approved->blocks,
                 left->approved->texture);
  };
  std::map<size_t, SpotsOfAThing> by_thing;
  const auto note = [&](size_t thing, const Spot& spot, const Shift& shift) {
    by_thing[thing].spots.push_back(spot);
    by_thing[thing].shift += shift;
    // So that the other spots of this frame can join it.
    if (things_[thing].thing.weight == 0) things_[thing].thing.shift += shift;
  };
  for (const cv::Rect& box : astray ? std::vector<cv::Rect>() : left->pinned) {
    const Spot spot = SpotIn(lasting.excess, box);
    if (spot.area == 0) continue;
    const Shift shift = shift_of(spot);
    note(PinnedThing(spot.box, shift), spot, shift);
    lasting.excess(box) = 0;
  }
  for (const Spot& spot : SpotsIn(lasting.excess)) {
    const Shift shift = shift_of(spot);
    note(astray && !by_thing.empty() ? by_thing.begin()->first
                                     : ThingInTheScene(spot, shift, astray),
         spot, shift);
  }
  for (auto& [thing, found] : by_thing)
    Extend(things_[thing], match, *left, std::move(found), lasting.since, astray);
}

std::vector<Thing> ThingTracker::Finish() {
  std::vector<Thing> things;
  for (Followed& followed : things_) {
    if (followed.open.has_value()) End(followed);
    things.push_back(std::move(followed.thing));
  }
  return things;
}

}  // namespace glitchwatch
