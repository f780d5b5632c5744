#include "capture/explore/effects.h"

#include <algorithm>

namespace glitchwatch {
namespace {

constexpr float kStepsThatAGuessCounts = 4;
constexpr float kKeptOfEachStep = 0.99F;
// A control advances if the picture grows in this share of the steps in which it moves the camera.
constexpr float kShareThatAdvances = 0.35F;
// The camera scrolls if it moves in this share of the steps that lead anywhere.
constexpr float kShareThatScrolls = 0.15F;
// A find is worth 1. This is the worth of crossing known ground, and the share of its worth that a
// step keeps if it only looks around or opens a panel.
constexpr float kWorthOfKnownGround = 0.2F;
constexpr float kShareWithoutTravel = 0.12F;
// The mouse's speed is kept such that a step slides the picture by between these shares.
constexpr float kLeastTurn = 0.12F;
constexpr float kMostTurn = 0.25F;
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

Effects::Effects(std::span<const Control> controls) : controls_(controls) {
  for (const Control& control : controls)
    effects_.push_back({{control.habit == Control::Habit::kMove ? 0.4F : 0.15F}, {0.5F}});
}

bool Effects::Advances(int control) const {
  return control != kNoControl && effects_[control].advance.Value() > kShareThatAdvances;
}

Effects::Camera Effects::camera() const {
  for (int control = 0; control < std::ssize(effects_); ++control) {
    if (Advances(control)) return Camera::kAdvancing;
  }
  return camera_moves_.Value() > kShareThatScrolls ? Camera::kScrolling : Camera::kFixed;
}

bool Effects::IsFind(const PlaceSeen& seen) const {
  return camera() == Camera::kFixed ? seen.new_place : seen.new_scene;
}

bool Effects::Travels(int control) const {
  return camera() != Camera::kAdvancing || Advances(control);
}

float Effects::Worth(const Step& step, const PlaceSeen& seen, bool went_on) const {
  const bool travelled = camera() == Camera::kFixed || (seen.camera.moved && Travels(step.main));
  return (IsFind(seen) ? 1 : (went_on ? kWorthOfKnownGround : 0)) *
         (travelled ? 1 : kShareWithoutTravel);
}

void Effects::Learn(const Step& step, const PlaceSeen& seen, bool went_on) {
  if (went_on) camera_moves_.Add(seen.camera.moved ? 1 : 0);
  if (step.main == kNoControl) return;
  Effect& effect = effects_[step.main];
  if (seen.camera.moved) effect.advance.Add(static_cast<float>(seen.camera.advance));
  const float worth = Worth(step, seen, went_on);
  effect.as_main.Add(worth);
  effect.found += IsFind(seen) ? worth : 0;
  if (step.second != kNoControl) effects_[step.second].as_second.Add(worth);
  if (controls_[step.main].kind != Control::Kind::kTurn || !seen.camera.moved) return;
  if (seen.camera.sideways < kLeastTurn) turn_speed_ *= kTurnSpeedFactor;
  if (seen.camera.sideways > kMostTurn) turn_speed_ /= kTurnSpeedFactor;
  turn_speed_ = std::clamp(turn_speed_, 1.0F, kMostTurnSpeed);
}

}  // namespace glitchwatch
