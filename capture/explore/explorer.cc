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
  // The best control's patience is drawn between these, evenly in its logarithm.
  float least_patience = 3;
  float most_patience = 30;
  int longest_leg = 60;
  int longest_look_around = 4;
  // A leg has stalled after so many steps that lead nowhere, or after one that changes nothing.
  int stalls = 3;
  // A step in which a camera that can move does not uses up this much patience.
  float wait_without_camera = 3;
  // A leg has failed unless so many of its steps got the player on. After some failures in a row,
  // as in a menu, what has been learned counts only half, and every control gets its turn.
  int least_progress = 3;
  float failures_to_doubt = 5;
  float chance_of_second = 0.5F;
  // A stalled leg goes on so often with another second control, such as a jump or a door's key.
  int most_rescues = 2;
  // What is left of the appeal of going back the way that it came, and how fast that fades.
  float appeal_of_reversing = 0.15F;
  float kept_of_lately = 0.9F;
  // Escape opens menus as well as closing them, so it waits until all else fails.
  float appeal_of_backing_out = 0.01F;
  // One try of a click rules out less than one of a key, since each has its own aim.
  float aims_in_a_place = 8;
  int steps_before_journey = 10;
  float chance_of_journey = 0.5F;
  float kept_of_promise_each_step = 0.97F;
} kPlay;

// How often a control is worth holding together with another.
float ShareAsSecond(Control::Habit habit) {
  switch (habit) {
    case Control::Habit::kJump:
      return 1;
    case Control::Habit::kMove:
    case Control::Habit::kAct:
      return 0.2F;
    default:
      return 0;
  }
}

}  // namespace

Explorer::Explorer(std::vector<Control> controls, uint64_t seed)
    : controls_(std::move(controls)), random_(seed), lately_(controls_.size()) {}

const PlaceSeen& Explorer::Look(const Image& screen) {
  const int from = std::exchange(seen_, places_.Look(screen)).place;
  map_.Visit(seen_.place);
  if (chosen_.has_value()) Review(from);
  return seen_;
}

void Explorer::Review(int from) {
  const Step step = *std::exchange(chosen_, std::nullopt);
  const bool went_on = seen_.place != from || seen_.camera.moved;
  map_.AddStep(from, step, seen_.place);
  effects_.Learn(step, seen_, went_on);
  for (float& share : lately_) share *= kPlay.kept_of_lately;
  if (step.main != kNoControl && went_on) lately_[step.main] = 1;
  const bool found = effects_.IsFind(seen_);
  steps_since_find_ = found ? 0 : steps_since_find_ + 1;
  if (found) journey_.reset();
  if (!leg_.has_value()) return;
  const bool got_on = effects_.camera() == Effects::Camera::kFixed ? went_on : seen_.camera.moved;
  leg_->progress += got_on ? 1 : 0;
  leg_->waited = found && got_on ? 0 : leg_->waited + (got_on ? 1 : kPlay.wait_without_camera);
  leg_->stalls = went_on ? 0 : leg_->stalls + (seen_.changed ? 1 : kPlay.stalls);
}

void Explorer::Retrace(const Step& step) { endings_.Add(step, seen_.scene, seen_.place); }

void Explorer::EndRun(bool game_ended) {
  endings_.EndRun(game_ended);
  places_.Cut();
  chosen_.reset();
  leg_.reset();
  journey_.reset();
  std::ranges::fill(lately_, 0);
  failed_legs_ = steps_since_find_ = 0;
}

Step Explorer::Choose() {
  if (leg_.has_value() && !GoesOn(*leg_)) {
    failed_legs_ = leg_->progress >= kPlay.least_progress ? 0 : failed_legs_ + 1;
    leg_.reset();
    if (steps_since_find_ >= kPlay.steps_before_journey && random_.Chance(kPlay.chance_of_journey))
      BeginJourney();
  }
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
  if (leg.steps >= leg.most_steps || !Allows(leg.main)) return false;
  if (leg.stalls < kPlay.stalls && leg.waited < leg.patience) return true;
  // Only what was getting somewhere, and has been stopped, is worth a rescue.
  const bool was_stopped =
      leg.stalls > 0 || (effects_.camera() != Effects::Camera::kFixed && !seen_.camera.moved);
  if (!was_stopped || leg.progress < kPlay.least_progress || leg.rescues >= kPlay.most_rescues ||
      !random_.Chance(kPlay.chance_of_second))
    return false;
  ++leg.rescues;
  leg.second = ChooseSecond(leg.main);
  leg.stalls = 0;
  leg.waited = 0;
  return leg.second != kNoControl;
}

float Explorer::Appeal(int control) const {
  const float yield = effects_.Yield(control);
  const bool backs_out = controls_[control].habit == Control::Habit::kBack;
  return yield * std::sqrt(yield) * (backs_out ? kPlay.appeal_of_backing_out : 1);
}

float Explorer::Untried(int place, int control) const {
  const bool aims = controls_[control].kind == Control::Kind::kClick;
  const float tries =
      static_cast<float>(map_.Tries(place, control)) / (aims ? kPlay.aims_in_a_place : 1);
  return 1 / ((1 + tries) * (1 + tries));
}

void Explorer::BeginLeg() {
  const auto failures = static_cast<float>(failed_legs_ * failed_legs_);
  const float trust = 1 / (1 + failures / (kPlay.failures_to_doubt * kPlay.failures_to_doubt));
  std::vector<float> weights;
  float best_yield = 0;
  for (int control = 0; control < std::ssize(controls_); ++control) {
    const int opposite = controls_[control].opposite;
    const float reversing = opposite == kNoControl ? 0 : lately_[opposite];
    const bool aims = controls_[control].kind == Control::Kind::kClick;
    weights.push_back(!aims && !Allows(control)
                          ? 0
                          : std::pow(Appeal(control), trust) * Untried(seen_.place, control) *
                                std::lerp(1.0F, kPlay.appeal_of_reversing, reversing));
    best_yield = std::max(best_yield, effects_.Yield(control));
  }
  Leg& leg = leg_.emplace();
  leg.main = DrawByWeight(weights, random_).value_or(kNoControl);
  if (leg.main == kNoControl) return;
  leg.patience = random_.LogUniform(kPlay.least_patience, kPlay.most_patience) *
                 effects_.Yield(leg.main) / best_yield;
  const bool travels = effects_.Travels(leg.main);
  leg.most_steps = travels ? kPlay.longest_leg : random_.Int(1, kPlay.longest_look_around);
  if (!travels) leg.patience = kPlay.most_patience;
  if (travels && controls_[leg.main].habit == Control::Habit::kMove &&
      random_.Chance(kPlay.chance_of_second * trust))
    leg.second = ChooseSecond(leg.main);
}

int Explorer::ChooseSecond(int main) {
  std::vector<float> weights;
  for (int control = 0; control < std::ssize(controls_); ++control) {
    const bool fits = control != main && control != controls_[main].opposite && Allows(control);
    const float help = effects_.Help(control);
    weights.push_back(fits ? ShareAsSecond(controls_[control].habit) * help * help : 0);
  }
  return DrawByWeight(weights, random_).value_or(kNoControl);
}

Step Explorer::StepOf(Leg& leg) {
  const int number = leg.steps++;
  if (leg.main == kNoControl) return {};
  const Control& main = controls_[leg.main];
  Step step = {.main = leg.main, .anew = number == 0, .turn_speed = effects_.turn_speed()};
  // A second control comes and goes: a button must be pressed again, and a turn is only to steer.
  if (leg.second != kNoControl && Allows(leg.second)) {
    const bool steers = controls_[leg.second].habit == Control::Habit::kMove;
    const bool looks = steers && effects_.camera() == Effects::Camera::kAdvancing;
    if (looks ? number % 6 == 3 || leg.stalls > 0 : steers || number % 3 != 2)
      step.second = leg.second;
  }
  if (main.kind != Control::Kind::kClick) return step;
  // In the midst of a walk, the pointer is captured, and a click is a shot.
  leg.most_steps = 0;
  if (effects_.camera() == Effects::Camera::kAdvancing &&
      static_cast<float>(failed_legs_) < kPlay.failures_to_doubt)
    return Allows(leg.main) ? step : Step();
  std::vector<Step::Aim>& earlier = clicks_[seen_.scene];
  constexpr size_t kAimsRemembered = 64;
  step.aim = ChooseAim(seen_.picture,
                       std::span(earlier).last(std::min(earlier.size(), kAimsRemembered)), random_);
  earlier.push_back(*step.aim);
  return Allows(leg.main, step.aim) ? step : Step();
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
  const bool is_blocked = std::exchange(journey_->begun, true) && !seen_.changed;
  if (--journey_->steps_left >= 0 && goal != around.end() && !is_blocked &&
      Allows(goal->first.main, goal->first.aim) && Allows(goal->first.second))
    return goal->first;
  journey_.reset();
  return std::nullopt;
}

}  // namespace glitchwatch
