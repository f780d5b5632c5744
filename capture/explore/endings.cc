#include "capture/explore/endings.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace glitchwatch {
namespace {

constexpr size_t kStepsThatQuittingTakes = 8;  // As with a fade.
// About half of a button, in shares of the window.
constexpr float kButtonReachAcross = 0.2F;
constexpr float kButtonReachDown = 0.05F;

bool IsSameUse(const Endings::Use& a, const Endings::Use& b) {
  if (a.control != b.control) return false;
  if (!a.aim.has_value() || !b.aim.has_value()) return a.place == b.place;
  return a.scene == b.scene && std::abs(a.aim->x - b.aim->x) < kButtonReachAcross &&
         std::abs(a.aim->y - b.aim->y) < kButtonReachDown;
}

}  // namespace

void Endings::Add(const Step& step, int scene, int place) {
  std::vector<Use>& uses = recent_.emplace_back();
  for (const int control : {step.main, step.second}) {
    if (control != kNoControl) uses.push_back({control, scene, place, step.aim});
  }
  // Of two, the one that has just gone down comes last, and is the likelier cause.
  if (uses.size() == 2 && held_.contains(step.second)) std::swap(uses[0], uses[1]);
  held_ = {step.main, step.second};
  if (recent_.size() <= kStepsThatQuittingTakes) return;
  for (const Use& use : recent_.front()) harmless_in_[use.control].insert(use.scene);
  recent_.pop_front();
}

void Endings::EndRun(bool game_ended) {
  std::vector<Use> uses;
  std::ranges::copy(recent_ | std::views::join, std::back_inserter(uses));
  recent_.clear();
  held_.clear();
  if (!game_ended || uses.empty()) return;
  culprits_[uses.back().control].push_back(uses.back());
  // An earlier use is avoided once it has come before two endings.
  for (const Use& use : uses) {
    const auto same = [&use](const Use& other) { return IsSameUse(use, other); };
    if (std::ranges::any_of(witnesses_, same)) suspects_.push_back(use);
  }
  suspects_.push_back(uses.back());
  witnesses_.insert(witnesses_.end(), uses.begin(), uses.end());
}

bool Endings::Allows(const Use& use) const {
  if (std::ranges::any_of(suspects_, [&use](const Use& one) { return IsSameUse(use, one); }))
    return false;
  const auto culprit = culprits_.find(use.control);
  if (culprit == culprits_.end() || use.aim.has_value()) return true;
  const std::vector<Use>& endings = culprit->second;
  const auto harmless = harmless_in_.find(use.control);
  const size_t harmless_scenes = harmless == harmless_in_.end() ? 0 : harmless->second.size();
  if (harmless_scenes > 0 && harmless->second.contains(use.scene)) return true;
  // It may be what chooses a menu's other lines too.
  const Control::Habit habit = controls_[use.control].habit;
  if (endings.size() == 1 && endings.front().scene == use.scene &&
      (habit == Control::Habit::kConfirm || habit == Control::Habit::kJump))
    return true;
  return endings.size() * endings.size() <= harmless_scenes;
}

}  // namespace glitchwatch
