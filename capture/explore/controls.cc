#include "capture/explore/controls.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/text/text.h"

namespace glitchwatch {
namespace {

constexpr std::string_view kUsualControls =
    "up,down,left,right,w,a,s,d,space,return,escape,tab,ctrl,e,x,z,mouse,click";
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kOpposites = {
    {{"left", "right"}, {"up", "down"}, {"a", "d"}, {"w", "s"}, {"mouse left", "mouse right"}}};

Control::Habit HabitOf(std::string_view name) {
  for (const auto& [one, other] : kOpposites) {
    if (name == one || name == other) return Control::Habit::kMove;
  }
  if (name == "space") return Control::Habit::kJump;
  if (name == "return") return Control::Habit::kConfirm;
  return name == "escape" || name == "tab" ? Control::Habit::kBack : Control::Habit::kAct;
}

}  // namespace

absl::StatusOr<std::vector<Control>> ParseControls(std::string_view list) {
  std::vector<Control> controls;
  const auto index_of = [&controls](std::string_view name) {
    const auto found = std::ranges::find(controls, name, &Control::name);
    return found == controls.end() ? kNoControl : static_cast<int>(found - controls.begin());
  };
  const auto add = [&](Control control) {
    control.habit = HabitOf(control.name);
    if (index_of(control.name) == kNoControl) controls.push_back(std::move(control));
  };
  for (const std::string_view given : absl::StrSplit(list.empty() ? kUsualControls : list,
                                                     absl::ByAnyChar(", "), absl::SkipEmpty())) {
    const std::string word = absl::AsciiStrToLower(given);
    if (word == "mouse") {
      add({.name = "mouse left", .kind = Control::Kind::kTurn, .way = -1});
      add({.name = "mouse right", .kind = Control::Kind::kTurn, .way = 1});
    } else if (word == "click" || word == "right-click") {
      add({.name = word,
           .kind = Control::Kind::kClick,
           .button = word == "click" ? MouseButton::kLeft : MouseButton::kRight});
    } else if (const Key* key = KeyNamed(word)) {
      add({.name = key->name, .key = key});
    } else {
      return absl::InvalidArgumentError(
          absl::StrCat("--keys: '", Shortened(given, 40),
                       "' is no key; give names such as left,a,space,return,f1,mouse,click"));
    }
  }
  if (controls.empty()) return absl::InvalidArgumentError("--keys names no key");
  for (const auto& [one, other] : kOpposites) {
    if (index_of(one) == kNoControl || index_of(other) == kNoControl) continue;
    controls[index_of(one)].opposite = index_of(other);
    controls[index_of(other)].opposite = index_of(one);
  }
  return controls;
}

int FramesInAStep(int rate) {
  constexpr double kStepSeconds = 0.2;
  constexpr int kFramesOfAClick = 3;  // To point, press and release.
  return std::max(kFramesOfAClick, static_cast<int>(std::lround(kStepSeconds * rate)));
}

void PlayStep(const Step& step, int frame, int frames, std::span<const Control> controls,
              Size window, Hands& hands) {
  // After a click the pointer comes back, which undoes what the way there did to a camera.
  const Step::Aim aim = step.aim.value_or(Step::Aim());
  hands.MoveTo({static_cast<int>(aim.x * static_cast<float>(window.width)),
                static_cast<int>(aim.y * static_cast<float>(window.height))});
  for (int i = 0; i < std::ssize(controls); ++i) {
    const Control& control = controls[i];
    const bool down = i == step.second || (i == step.main && !(step.anew && frame == 0));
    if (control.kind == Control::Kind::kKey) {
      hands.SetKey(*control.key, down);
    } else if (control.kind == Control::Kind::kClick) {
      hands.SetButton(control.button,
                      down && !(step.aim.has_value() && (frame == 0 || frame == frames - 1)));
    } else if (down) {
      hands.Turn(control.way * step.turn_speed, 0);
    }
  }
}

}  // namespace glitchwatch
