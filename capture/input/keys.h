#ifndef GLITCHWATCH_CAPTURE_INPUT_KEYS_H_
#define GLITCHWATCH_CAPTURE_INPUT_KEYS_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace glitchwatch {

// A key of a US keyboard, as people, SDL and X name it.
struct Key {
  std::string name;
  int32_t scancode = 0;  // SDL's, which replays hold.
  int32_t keycode = 0;
  uint32_t keysym = 0;
  char letter = 0;       // What it types, if anything,
  char shifted = 0;      // and with Shift.
  int32_t modifier = 0;  // Its bit among SDL's.
};

// They last for as long as the program.
std::span<const Key> AllKeys();

// Each is null if there is none. A name may be in any case, and a usual other one, such as "enter".
const Key* KeyNamed(std::string_view name);
const Key* KeyWithScancode(int32_t scancode);
const Key* KeyWithKeysym(uint32_t keysym);
const Key* KeyThatTypes(char letter);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_INPUT_KEYS_H_
