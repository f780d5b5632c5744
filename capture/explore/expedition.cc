#include "capture/explore/expedition.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "capture/explore/draw.h"
#include "detect/inspectors/picture_facts.h"
#include "frame/shrink.h"

namespace glitchwatch {
namespace {

// A run that still moves is given up after this long with no find, and a share of its age more,
// since the longer it has gone on, the more it costs to get back.
constexpr double kSecondsWithoutFind = 20;
constexpr double kShareOfAgeWithoutFind = 0.25;
// A run does not end on a picture that has stood this long, before it is known whether it is
// frozen.
constexpr double kSecondsOfDoubtfulStillness = 1;
// A return may take this share of the time that is left. One of this length is half as likely as
// one of none.
constexpr double kShareForAReturn = 0.4;
constexpr double kSecondsOfACostlyReturn = 30;
// A place that looked plainly wrong is so many times as likely to be gone back to.
constexpr float kPullOfWrongness = 200;

}  // namespace

Expedition::Expedition(std::vector<Control> controls, Options options)
    : options_(std::move(options)),
      explorer_(std::move(controls), options_.seed, options_.one_run),
      random_(Random(options_.seed).Fork(1)) {}

double Expedition::Seconds(size_t steps) const {
  return static_cast<double>(steps) * FramesInAStep(options_.rate) / options_.rate;
}

bool Expedition::has_time_left() const { return coverage_.seconds < options_.seconds; }

size_t Expedition::StepAt(const Trail& trail, int64_t frame) const {
  return std::max<int64_t>(0, frame - trail.first_frame) / FramesInAStep(options_.rate);
}

void Expedition::ChooseReturn() {
  way_back_.clear();
  // In a game that plays another way each time, a trail leads nowhere in particular.
  if (missed_returns_ > good_returns_ + 1) return;
  const double affordable = kShareForAReturn * (options_.seconds - coverage_.seconds);
  std::vector<int> places;
  std::vector<float> weights;
  for (const auto& [place, way] : ways_) {
    if (Seconds(way.steps) > affordable) continue;
    const float appeal = explorer_.Promise(place) + kPullOfWrongness * way.wrongness;
    places.push_back(place);
    weights.push_back(appeal /
                      static_cast<float>((1 + way.returns) * (1 + way.returns) *
                                         (1 + Seconds(way.steps) / kSecondsOfACostlyReturn)));
  }
  const std::optional<int> drawn = DrawByWeight(weights, random_);
  if (!drawn.has_value()) return;
  const Way chosen = ways_[places[*drawn]];
  const Trail& trail = trails_[chosen.trail];
  way_back_.assign(trail.steps.begin(), trail.steps.begin() + static_cast<ptrdiff_t>(chosen.steps));
  goal_scene_ = chosen.scene;
  // The places around it have had their turn too, or a trap with many would be tried many times.
  const size_t around = StepAt({}, static_cast<int64_t>(kSecondsWithoutFind * options_.rate / 4));
  for (auto& [place, way] : ways_) {
    if (way.trail == chosen.trail && way.steps + around > chosen.steps &&
        way.steps < chosen.steps + around) {
      ++way.returns;
      way.wrongness = 0;
    }
  }
}

std::shared_ptr<Pilot> Expedition::BeginRun() {
  ChooseReturn();
  trails_.emplace_back();
  coverage_.started_at.push_back(coverage_.seconds);
  last_find_ = last_move_ = way_back_.size();
  uncounted_ = 0;
  return pilot_ = std::make_shared<StepPilot>(
             explorer_.controls(), options_.rate,
             [this](const StepPictures& pictures) { return NextStep(pictures); });
}

void Expedition::Note(const PlaceSeen& seen) {
  Trail& trail = trails_.back();
  const size_t step = trail.steps.size();
  if (step > 0) {
    trail.idle.push_back(seen.place == trail.places.back() && seen.motion.right == 0 &&
                         seen.motion.down == 0);
  }
  if (step > 0 && step == way_back_.size())
    ++(seen.scene == goal_scene_ ? good_returns_ : missed_returns_);
  if (step > 0 && (seen.place != trail.places.back() || seen.motion.of_camera))
    last_move_ = std::max(last_move_, step);
  if (explorer_.effects().IsFind(seen)) {
    ways_[seen.place] = {trails_.size() - 1, step, seen.scene};
    coverage_.AddPlace(seen.picture);
    last_find_ = std::max(last_find_, step);
  } else if (const auto way = ways_.find(seen.place);
             way != ways_.end() && step < way->second.steps) {
    way->second.trail = trails_.size() - 1;
    way->second.steps = step;
  }
}

bool Expedition::IsRunOver() const {
  const size_t step = trails_.back().steps.size();
  if (step < way_back_.size()) return false;
  const double still = SecondsStill();
  if (still > kSecondsUntilStuck) return !options_.one_run || !has_time_left();
  if (still >= kSecondsOfDoubtfulStillness) return false;
  return !has_time_left() ||
         (!options_.one_run &&
          Seconds(step - last_find_) >
              kSecondsWithoutFind + kShareOfAgeWithoutFind * Seconds(last_find_));
}

std::optional<Step> Expedition::NextStep(const StepPictures& pictures) {
  Trail& trail = trails_.back();
  if (trail.steps.empty()) trail.first_frame = pictures.frame;
  const PlaceSeen& seen = explorer_.Look(pictures);
  Note(seen);
  const Image gray = Shrink(seen.picture.View(), seen.picture.size, 1);
  const bool is_play =
      Seconds(uncounted_) >= options_.longest_screen_seconds ||
      !(IsBlank(gray) || Screen::Find(options_.screens, gray, nullptr, false) != nullptr);
  if (!is_play) last_find_ = last_move_ = std::max(last_move_, trail.steps.size());
  trail.places.push_back(seen.place);
  if (trail.steps.size() >= last_move_ && SecondsStill() > kSecondsUntilStuck) pilot_->MarkStuck();
  if (IsRunOver()) return std::nullopt;
  ++(is_play ? played_steps_ : uncounted_);
  coverage_.seconds = Seconds(played_steps_);
  if (trail.steps.size() >= way_back_.size()) return trail.steps.emplace_back(explorer_.Choose());
  explorer_.Retrace(way_back_[trail.steps.size()]);
  return trail.steps.emplace_back(way_back_[trail.steps.size()]);
}

void Expedition::Suspect(int64_t frame, float wrongness) {
  const Trail& trail = trails_.back();
  const size_t step = StepAt(trail, frame);
  if (step >= trail.places.size()) return;
  const auto way = ways_.find(trail.places[step]);
  if (way != ways_.end() && way->second.returns == 0)
    way->second.wrongness = std::max(way->second.wrongness, wrongness);
}

void Expedition::EndRun(bool game_ended) { explorer_.EndRun(game_ended); }

// The greedy cover: the trail that shows most of what is left, until nothing is.
std::vector<bool> Expedition::TrailsToKeep(std::vector<bool> needed) const {
  std::vector<std::set<int>> finds(trails_.size());
  for (size_t i = 0; i < trails_.size(); ++i) {
    std::ranges::copy_if(trails_[i].places, std::inserter(finds[i], finds[i].end()),
                         [this](int place) { return ways_.contains(place); });
  }
  const auto take = [&](size_t trail) {
    needed[trail] = true;
    const std::set<int> shown = finds[trail];
    for (std::set<int>& left : finds)
      std::erase_if(left, [&shown](int place) { return shown.contains(place); });
  };
  for (size_t i = 0; i < trails_.size(); ++i) {
    if (needed[i]) take(i);
  }
  while (true) {
    const auto best = std::ranges::max_element(finds, {}, &std::set<int>::size);
    if (best == finds.end() || best->empty()) return needed;
    take(best - finds.begin());
  }
}

}  // namespace glitchwatch
