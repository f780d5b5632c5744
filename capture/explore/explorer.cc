#include "capture/explore/explorer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "capture/explore/click_aim.h"
#include "capture/explore/draw.h"

namespace glitchwatch {
namespace {

// Every number that shapes the play. Lengths are in steps.
constexpr struct {
  // A leg's patience is drawn between these, evenly in its logarithm.
  float least_patience = 3;
  float most_patience = 40;
  int longest_leg = 60;
  int longest_look_around = 4;
  // A leg ends once it has shown nothing for this long that it had not shown already.
  int longest_circling = 8;
  // Of a control that is not known to travel.
  int longest_probe = 6;
  // A leg has stalled after so many steps that do not get the player on. Under a fixed camera it
  // takes one more, since a place is wider than a step. A step that changes nothing is enough.
  int stalls = 2;
  // A leg has failed unless so many of its steps got the player on. Failures in a row, as in a
  // menu, and time with no find bring doubt: the chance of a leg that ignores what was learned.
  int least_progress = 2;
  float doubt_of_a_failure = 0.08F;
  float doubt_of_a_step_without_find = 0.001F;
  float most_doubt = 0.6F;
  // Escape opens menus as well as closing them, so it waits for so many failures.
  int failures_before_backing_out = 8;
  int steps_between_glances = 100;
  int steps_of_a_glance = 3;
  // A stalled leg may go on with another second control, such as a jump or a door's key.
  int most_rescues = 2;
  float chance_of_rescue = 0.5F;
  // What is left of the appeal of going back the way that it came, and how fast that fades; and of
  // going on the way that has just been blocked.
  float appeal_of_reversing = 0.1F;
  float kept_of_lately = 0.93F;
  float appeal_of_blocked_way = 0.02F;
  // One try of a click rules out less than one of a key, since each has its own aim.
  float aims_in_a_place = 8;
  float yield_to_come = 0.2F;  // What any control may find, however little it has found of late.
  float share_of_moves_in_doubt = 0.3F;
  int steps_before_journey = 10;
  float chance_of_journey = 0.5F;
  float kept_of_promise_each_step = 0.97F;
} kPlay;

// How often a control is worth holding together with another, beside 1 for holding none.
float ShareAsSecond(Control::Habit habit) {
  switch (habit) {
    case Control::Habit::kJump:
      return 2;
    case Control::Habit::kMove:
      return 0.3F;
    case Control::Habit::kAct:
      return 0.1F;
    default:
      return 0;
  }
}

}  // namespace

Explorer::Explorer(std::vector<Control> controls, uint64_t seed, bool one_run)
    : controls_(std::move(controls)),
      glances_(!one_run),
      random_(seed),
      lately_(controls_.size()) {}

const PlaceSeen& Explorer::Look(const StepPictures& pictures) {
  const PlaceSeen before = std::exchange(seen_, places_.Look(pictures));
  map_.Visit(seen_.place);
  if (chosen_.has_value()) Review(before.place);
  return seen_;
}

void Explorer::Review(int from) {
  const Step step = *std::exchange(chosen_, std::nullopt);
  const bool got_on = effects_.GotOn(step, from, seen_);
  map_.AddStep(from, step, seen_.place, got_on && MayMove(step.main));
  effects_.Learn(step, leg_.has_value() ? leg_->second : step.second, seen_, got_on);
  for (float& share : lately_) share *= kPlay.kept_of_lately;
  if (got_on) lately_[step.main] = 1;
  const bool found = effects_.IsFind(seen_);
  steps_since_find_ = found ? 0 : steps_since_find_ + 1;
  if (journey_.has_value()) journey_->stalls = got_on ? 0 : journey_->stalls + 1;
  if (found && got_on) journey_.reset();
  if (!leg_.has_value()) return;
  leg_->progress += got_on ? 1 : 0;
  leg_->waited = found && got_on ? 0 : leg_->waited + 1;
  const bool fixed = effects_.camera() == Effects::Camera::kFixed;
  leg_->circling =
      leg_->shown.insert(fixed ? seen_.place : seen_.scene).second ? 0 : leg_->circling + 1;
  leg_->stalls = got_on ? 0 : leg_->stalls + (seen_.changed ? 1 : MostStalls());
}

// Once a camera has shown what moves the player, any other control only seems to, as in a fall.
bool Explorer::MayMove(int control) const {
  return effects_.camera() == Effects::Camera::kFixed || effects_.Steers(control) ||
         effects_.Travels(control);
}

int Explorer::MostStalls() const {
  return kPlay.stalls + (effects_.camera() == Effects::Camera::kFixed ? 1 : 0);
}

void Explorer::Retrace(const Step& step) { endings_.Add(step, seen_.scene, seen_.place); }

void Explorer::EndRun(bool game_ended) {
  endings_.EndRun(game_ended);
  places_.Cut();
  chosen_.reset();
  leg_.reset();
  journey_.reset();
  glance_.clear();
  std::ranges::fill(lately_, 0);
  blocked_ = kNoControl;
  failed_legs_ = steps_since_find_ = 0;
}

Step Explorer::Choose() {
  if (leg_.has_value() && !GoesOn(*leg_)) {
    EndLeg();
    if (glances_ && steps_since_glance_ >= kPlay.steps_between_glances && failed_legs_ == 0)
      BeginGlance();
    if (steps_since_find_ >= kPlay.steps_before_journey && random_.Chance(kPlay.chance_of_journey))
      BeginJourney();
  }
  if (!glance_.empty()) {
    const Step step = glance_.front();
    glance_.pop_front();
    endings_.Add(step, seen_.scene, seen_.place);
    return step;
  }
  ++steps_since_glance_;
  chosen_ = StepOfJourney();
  if (!chosen_.has_value()) {
    if (!leg_.has_value()) BeginLeg();
    chosen_ = StepOf(*leg_);
  }
  endings_.Add(*chosen_, seen_.scene, seen_.place);
  return *chosen_;
}

bool Explorer::Allows(int control, std::optional<Step::Aim> aim) const {
  return control == kNoControl || endings_.Allows({control, seen_.scene, seen_.place, aim});
}

bool Explorer::GoesOn(Leg& leg) {
  if (leg.steps >= leg.most_steps || leg.waited >= leg.patience || !Allows(leg.main)) return false;
  if (leg.circling >= kPlay.longest_circling) return false;
  if (leg.steps >= kPlay.longest_probe && !effects_.Travels(leg.main)) return false;
  if (leg.stalls < MostStalls()) return true;
  // Only what was getting somewhere is worth a rescue.
  if (leg.progress < kPlay.least_progress || leg.rescues >= kPlay.most_rescues ||
      !random_.Chance(kPlay.chance_of_rescue))
    return false;
  ++leg.rescues;
  leg.second = ChooseSecond(leg.main, false);
  leg.stalls = 0;
  return leg.second != kNoControl;
}

void Explorer::EndLeg() {
  const Leg leg = *std::exchange(leg_, std::nullopt);
  if (leg.main == kNoControl) return;
  const bool got_on = leg.progress >= std::min(kPlay.least_progress, leg.steps);
  if (MayMove(leg.main)) failed_legs_ = got_on ? 0 : failed_legs_ + 1;
  blocked_ = leg.stalls >= MostStalls() && effects_.Travels(leg.main) ? leg.main : kNoControl;
}

float Explorer::Appeal(int control) const {
  return effects_.Use(control) * (effects_.Yield(control) + kPlay.yield_to_come);
}

float Explorer::Untried(int place, int control) const {
  const PlaceMap::Tries tries = map_.TriesOf(place, control);
  const bool aims = controls_[control].kind == Control::Kind::kClick;
  const float in_vain = static_cast<float>(tries.in_vain) / (aims ? kPlay.aims_in_a_place : 1);
  const auto got_on = static_cast<float>(1 + tries.got_on);
  const float works = got_on / (got_on + in_vain);
  return works * works / std::sqrt(got_on);
}

float Explorer::WeightByUse(int control) const {
  if (controls_[control].habit == Control::Habit::kBack) return 0;
  float reversing = 0;
  for (int other = 0; other < std::ssize(controls_); ++other)
    reversing = std::max(reversing, -effects_.Agreement(control, other) * lately_[other]);
  const float blocked =
      blocked_ == kNoControl ? 0 : std::max(0.0F, effects_.Agreement(control, blocked_));
  return Appeal(control) * Untried(seen_.place, control) *
         std::pow(kPlay.appeal_of_reversing, reversing) *
         std::pow(kPlay.appeal_of_blocked_way, blocked);
}

float Explorer::WeightInDoubt(int control) const {
  const Control::Habit habit = controls_[control].habit;
  if (habit == Control::Habit::kBack && failed_legs_ < kPlay.failures_before_backing_out) return 0;
  // What gets past a screen is seldom what walks.
  return Untried(seen_.place, control) *
         (habit == Control::Habit::kMove ? kPlay.share_of_moves_in_doubt : 1);
}

void Explorer::BeginLeg() {
  const bool in_doubt = random_.Chance(
      std::min(kPlay.most_doubt,
               kPlay.doubt_of_a_failure * static_cast<float>(failed_legs_) +
                   kPlay.doubt_of_a_step_without_find * static_cast<float>(steps_since_find_)));
  std::vector<float> weights;
  for (int control = 0; control < std::ssize(controls_); ++control) {
    const bool may = controls_[control].kind == Control::Kind::kClick || Allows(control);
    weights.push_back(!may ? 0 : (in_doubt ? WeightInDoubt(control) : WeightByUse(control)));
  }
  Leg& leg = leg_.emplace();
  leg.main = DrawByWeight(weights, random_).value_or(kNoControl);
  if (leg.main == kNoControl) {
    ++failed_legs_;
    return;
  }
  const bool travels = effects_.Travels(leg.main);
  leg.patience = static_cast<int>(random_.LogUniform(kPlay.least_patience, kPlay.most_patience));
  const bool looks = effects_.camera() == Effects::Camera::kAdvancing;
  leg.most_steps = travels
                       ? kPlay.longest_leg
                       : (looks ? random_.Int(1, kPlay.longest_look_around) : kPlay.longest_probe);
  leg.beat = random_.Int(2, 5);
  if (travels && !in_doubt && controls_[leg.main].habit == Control::Habit::kMove)
    leg.second = ChooseSecond(leg.main, true);
}

int Explorer::ChooseSecond(int main, bool or_none) {
  const auto liking = [this](int control) { return std::pow(effects_.Help(control), 2.0F); };
  std::vector<float> weights = {or_none ? liking(kNoControl) : 0};
  for (int control = 0; control < std::ssize(controls_); ++control) {
    const Control::Habit habit = controls_[control].habit;
    const float use = habit == Control::Habit::kMove ? effects_.Use(control) : 1;
    const bool fits = std::abs(effects_.Agreement(control, main)) < 0.5F && Allows(control);
    weights.push_back(fits ? ShareAsSecond(habit) * use * liking(control) : 0);
  }
  return DrawByWeight(weights, random_).value_or(0) + kNoControl;
}

Step Explorer::StepOf(Leg& leg) {
  const int number = leg.steps++;
  if (leg.main == kNoControl) return {};
  const Control& main = controls_[leg.main];
  Step step = {.main = leg.main,
               .anew = number == 0 && failed_legs_ > 0,
               .turn_speed = effects_.turn_speed()};
  // A button must be let go to be pressed again, and a turn is only to steer.
  if (leg.second != kNoControl && Allows(leg.second)) {
    const bool moves = controls_[leg.second].habit == Control::Habit::kMove;
    const bool turns = moves && effects_.camera() == Effects::Camera::kAdvancing;
    const bool on_the_beat = (number + 1) % leg.beat == 0;
    if (turns ? (number + 1) % (2 * leg.beat) == 0 || leg.stalls > 0 : moves || !on_the_beat)
      step.second = leg.second;
  }
  if (main.kind != Control::Kind::kClick) return step;
  // In the midst of a walk, the pointer is captured, and a click is a shot.
  leg.most_steps = 0;
  if (effects_.camera() == Effects::Camera::kAdvancing &&
      failed_legs_ < kPlay.failures_before_backing_out)
    return Allows(leg.main) ? step : Step();
  std::vector<Step::Aim>& earlier = clicks_[seen_.scene];
  constexpr size_t kAimsRemembered = 64;
  step.aim = ChooseAim(seen_.picture,
                       std::span(earlier).last(std::min(earlier.size(), kAimsRemembered)), random_);
  earlier.push_back(*step.aim);
  return Allows(leg.main, step.aim) ? step : Step();
}

void Explorer::BeginGlance() {
  steps_since_glance_ = 0;
  for (int control = 0; control < std::ssize(controls_); ++control) {
    if (controls_[control].habit != Control::Habit::kBack || !Allows(control)) continue;
    glance_.push_back({.main = control});
    glance_.insert(glance_.end(), kPlay.steps_of_a_glance, Step());
    glance_.push_back({.main = control});
    glance_.emplace_back();
  }
}

float Explorer::Promise(int place) const {
  float untried = 0;
  float all = 0;
  for (int control = 0; control < std::ssize(controls_); ++control) {
    untried += Appeal(control) * Untried(place, control);
    all += Appeal(control);
  }
  return untried / all / static_cast<float>(map_.visits(place));
}

void Explorer::BeginJourney() {
  const std::vector<PlaceMap::Reached> around = map_.Around(seen_.place);
  std::vector<float> weights;
  weights.reserve(around.size());
  for (const PlaceMap::Reached& one : around) {
    const float promise = Promise(one.place);
    weights.push_back(promise * promise *
                      std::pow(kPlay.kept_of_promise_each_step, static_cast<float>(one.steps)));
  }
  if (const std::optional<int> drawn = DrawByWeight(weights, random_))
    journey_ = {around[*drawn].place, 3 * around[*drawn].steps};
}

std::optional<Step> Explorer::StepOfJourney() {
  if (!journey_.has_value()) return std::nullopt;
  const std::vector<PlaceMap::Reached> around = map_.Around(seen_.place);
  const auto goal = std::ranges::find(around, journey_->goal, &PlaceMap::Reached::place);
  const bool is_blocked = journey_->stalls >= MostStalls();
  if (--journey_->steps_left >= 0 && goal != around.end() && !is_blocked &&
      Allows(goal->first.main, goal->first.aim) && Allows(goal->first.second))
    return goal->first;
  journey_.reset();
  return std::nullopt;
}

}  // namespace glitchwatch
