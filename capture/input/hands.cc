#include "capture/input/hands.h"

#include <algorithm>
#include <utility>

namespace glitchwatch {

void Hands::Add(const GwInput& input) {
  if (inputs_.count < kGwMostInputs) inputs_.items[inputs_.count++] = input;
}

void Hands::SetKey(const Key& key, bool down) {
  constexpr int32_t kShifts = 0x3;
  if (down ? !keys_down_.insert(&key).second : keys_down_.erase(&key) == 0) return;
  modifiers_ = down ? modifiers_ | key.modifier : modifiers_ & ~key.modifier;
  Add({kGwKey, {key.scancode, down ? 1 : 0, key.keycode, modifiers_}});
  if (down && key.letter != 0 && (modifiers_ & ~kShifts) == 0)
    Type({modifiers_ != 0 ? &key.shifted : &key.letter, 1});
}

void Hands::SetButton(MouseButton button, bool down) {
  const int32_t number = static_cast<int32_t>(button);
  const int32_t bit = 1 << (number - 1);
  if (((buttons_ & bit) != 0) == down) return;
  buttons_ ^= bit;
  Add({kGwButton, {number, down ? 1 : 0, pointer_.x, pointer_.y, 1}});
}

void Hands::Type(std::string_view text) {
  GwInput input = {kGwText};
  std::ranges::copy(text.substr(0, kGwInputText - 1), input.text);
  Add(input);
}

void Hands::Scroll(int right, int up) { Add({kGwWheel, {right, up}}); }

void Hands::PlaceAt(WindowPoint point) {
  pointer_ = point;
  Turn(0, 0);
}

void Hands::MoveTo(WindowPoint point) {
  const WindowPoint before = std::exchange(pointer_, point);
  if (before != point) Turn(point.x - before.x, point.y - before.y);
}

void Hands::Turn(int right, int down) {
  Add({kGwMouse, {pointer_.x, pointer_.y, right, down, buttons_}});
}

GwInputs Hands::Take() {
  const GwInputs taken = inputs_;
  inputs_.count = 0;
  return taken;
}

}  // namespace glitchwatch
