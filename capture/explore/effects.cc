#include "capture/explore/effects.h"

#include <algorithm>
#include <cmath>

namespace glitchwatch {
namespace {

constexpr float kStepsThatAGuessCounts = 4;
constexpr float kKeptOfEachStep = 0.99F;
// A control walks forwards if the picture grew, more often than it shrank, in so many of its steps
// and this share of them. Along a wall it only slides.
constexpr float kLeastAdvances = 5;
constexpr float kShareThatAdvances = 0.12F;
// A key that games usually walk with is of full use for so many steps once the camera has moved,
// since what was tried before may have been tried on a menu.
constexpr int kStepsOfAFairTrial = 16;
// The camera scrolls if it moves in this share of the steps in which a control moves the player.
constexpr float kShareThatScrolls = 0.25F;
// No control is of less use than this.
constexpr float kLeastUse = 0.002F;
// A step has got on if it went so far the way that its control pushes.
constexpr float kLeastWayMade = 0.3F;
// What is left of the use of a control that may move the camera, once another is known to.
constexpr float kUseOfAHope = 0.3F;
// Of the best control to look around with, beside one that walks.
constexpr float kUseOfLooking = 0.25F;
// A find is worth 1. This is the worth of crossing known ground, and the share of its worth that a
// step keeps if it only looks around or opens a panel.
constexpr float kWorthOfKnownGround = 0.2F;
constexpr float kShareWithoutTravel = 0.12F;
// The mouse's speed is kept such that the picture slides by between these shares of its width in
// a third of a step.
constexpr float kLeastTurn = 0.06F;
constexpr float kMostTurn = 0.11F;
constexpr float kTurnSpeedFactor = 1.25F;
constexpr float kMostTurnSpeed = 100;

}  // namespace

void Effects::Estimate::Add(float value) {
  sum = kKeptOfEachStep * sum + value;
  count = kKeptOfEachStep * count + 1;
}

float Effects::Estimate::Value() const {
  return (sum + kStepsThatAGuessCounts * guess) / (count + kStepsThatAGuessCounts);
}

Effects::Effects(std::span<const Control> controls)
    : controls_(controls), steering_(static_cast<int>(controls.size())) {
  for (const Control& control : controls)
    effects_.push_back({{control.habit == Control::Habit::kMove ? 0.4F : 0.15F}, {0.5F}});
}

// That the opposite key goes backwards is evidence too.
bool Effects::SeemsToAdvance(int control) const {
  const Estimate& own = effects_[control].advance;
  const int opposite = controls_[control].opposite;
  const Estimate back = opposite == kNoControl ? Estimate() : effects_[opposite].advance;
  return own.sum > 0 && own.sum - back.sum >
                            std::max(kLeastAdvances, kShareThatAdvances * (own.count + back.count));
}

// Only the keys that games usually walk with get the benefit of the doubt.
float Effects::PushAtBest(int control) const {
  const Steering::Push& push = steering_.PushOf(control);
  return controls_[control].habit == Control::Habit::kMove
             ? std::hypot(push.strength(), 2 * push.doubt)
             : std::max(0.0F, push.strength() - push.doubt);
}

bool Effects::IsFind(const PlaceSeen& seen) const {
  return camera_ == Camera::kFixed ? seen.new_place : seen.new_scene;
}

bool Effects::Travels(int control) const {
  return camera_ == Camera::kAdvancing ? effects_[control].advances : Steers(control);
}

float Effects::Agreement(int control, int other) const {
  if (control == other) return 1;
  if (controls_[control].opposite == other) return -1;
  if (!Steers(control) || !Steers(other)) return 0;
  return cv::normalize(steering_.PushOf(control).way)
      .dot(cv::normalize(steering_.PushOf(other).way));
}

bool Effects::GotOn(const Step& step, int from, const PlaceSeen& seen) const {
  if (step.main == kNoControl) return false;
  if (camera_ == Camera::kFixed && seen.place != from) return true;
  const cv::Vec3f way = Steering::WayOf(seen.motion);
  // To slide along a wall is to get on too.
  if (camera_ == Camera::kAdvancing || !Steers(step.main))
    return seen.motion.of_camera && std::max(std::abs(way[0]), std::abs(way[2])) > kLeastWayMade;
  return way.dot(cv::normalize(steering_.PushOf(step.main).way)) > kLeastWayMade;
}

float Effects::Worth(const Step& step, const PlaceSeen& seen, bool got_on) const {
  const bool travelled = camera_ == Camera::kFixed || (got_on && Travels(step.main));
  return (IsFind(seen) ? 1 : (got_on ? kWorthOfKnownGround : 0)) *
         (travelled ? 1 : kShareWithoutTravel);
}

void Effects::Reconsider() {
  const int count = static_cast<int>(effects_.size());
  const auto usually_moves = [this](int control) {
    return controls_[control].habit == Control::Habit::kMove;
  };
  float strongest = 0;
  float fastest = 0;
  bool scrolls = false;
  bool a_usual_one_advances = false;
  for (int control = 0; control < count; ++control) {
    a_usual_one_advances |= usually_moves(control) && SeemsToAdvance(control);
    strongest = std::max(strongest, PushAtBest(control));
    if (!Steers(control)) continue;
    scrolls |= effects_[control].moves_camera.Value() > kShareThatScrolls;
    fastest = std::max(fastest, effects_[control].slide.Value());
  }
  // A blast grows too, so the key that fires may seem to walk.
  for (int control = 0; control < count; ++control)
    effects_[control].advances =
        SeemsToAdvance(control) && (usually_moves(control) || !a_usual_one_advances);
  const bool advances = std::ranges::any_of(effects_, &Effect::advances);
  camera_ = advances ? Camera::kAdvancing : (scrolls ? Camera::kScrolling : Camera::kFixed);
  for (int control = 0; control < count; ++control) {
    float use =
        strongest == 0 || Steers(control) ? 1 : std::pow(PushAtBest(control) / strongest, 3.0F);
    if ((scrolls || advances) && !Steers(control)) use *= kUseOfAHope;
    const bool on_trial = (scrolls || advances) && usually_moves(control) &&
                          effects_[control].steps_with_camera < kStepsOfAFairTrial;
    if (effects_[control].advances || on_trial) {
      use = 1;
    } else if (advances) {
      const bool looks = Steers(control) && fastest > 0;
      use *= kUseOfLooking * (looks ? effects_[control].slide.Value() / fastest : 1);
    }
    effects_[control].use = std::max(kLeastUse, use);
  }
}

void Effects::Learn(const Step& step, int second, const PlaceSeen& seen, bool got_on) {
  steering_.Learn(step, seen.motion);
  if (step.main == kNoControl) return Reconsider();
  Effect& effect = effects_[step.main];
  effect.advance.Add(static_cast<float>(seen.motion.advance));
  effect.steps_with_camera += camera_ != Camera::kFixed ? 1 : 0;
  Reconsider();
  const float worth = Worth(step, seen, got_on);
  effect.as_main.Add(worth);
  effect.found += IsFind(seen) ? worth : 0;
  if (Travels(step.main)) (second == kNoControl ? alone_ : effects_[second].as_second).Add(worth);
  if (got_on) effect.moves_camera.Add(seen.motion.of_camera ? 1 : 0);
  if (!seen.motion.of_camera) return;
  const float slide = std::abs(seen.motion.right);
  effect.slide.Add(slide);
  if (controls_[step.main].kind != Control::Kind::kTurn || !Steers(step.main)) return;
  if (slide < kLeastTurn) turn_speed_ *= kTurnSpeedFactor;
  if (slide > kMostTurn) turn_speed_ /= kTurnSpeedFactor;
  turn_speed_ = std::clamp(turn_speed_, 1.0F, kMostTurnSpeed);
}

}  // namespace glitchwatch
