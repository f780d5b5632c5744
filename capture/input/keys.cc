#include "capture/input/keys.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace glitchwatch {
namespace {

std::vector<Key> MakeKeys() {
  std::vector<Key> keys;
  // These run in the order of their scancodes. A key that types has its letter for both codes.
  const auto add_typing = [&keys](int32_t scancode, std::string_view plain,
                                  std::string_view shifted) {
    for (size_t i = 0; i < plain.size(); ++i) {
      const auto code = static_cast<uint8_t>(plain[i]);
      keys.push_back({plain[i] == ' ' ? "space" : std::string(1, plain[i]), scancode++, code, code,
                      plain[i], shifted[i]});
    }
  };
  add_typing(4, "abcdefghijklmnopqrstuvwxyz1234567890", "ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*()");
  add_typing(44, " -=[]\\", " _+{}|");
  add_typing(51, ";'`,./", ":\"~<>?");
  keys.insert(keys.end(), {{"return", 40, '\r', 0xFF0D},
                           {"escape", 41, 27, 0xFF1B},
                           {"backspace", 42, '\b', 0xFF08},
                           {"tab", 43, '\t', 0xFF09},
                           {"delete", 76, 127, 0xFFFF}});
  const auto add = [&keys](std::string name, int32_t scancode, uint32_t keysym, int32_t bit = 0) {
    constexpr int32_t kFromScancode = 1 << 30;
    keys.push_back({std::move(name), scancode, scancode | kFromScancode, keysym, 0, 0, bit});
  };
  for (int i = 0; i < 12; ++i) add(absl::StrCat("f", i + 1), 58 + i, 0xFFBE + i);
  for (int i = 0; i < 10; ++i) add(absl::StrCat("keypad", i), 89 + (i + 9) % 10, 0xFFB0 + i);
  add("capslock", 57, 0xFFE5);
  add("pause", 72, 0xFF13);
  add("insert", 73, 0xFF63);
  add("home", 74, 0xFF50);
  add("pageup", 75, 0xFF55);
  add("end", 77, 0xFF57);
  add("pagedown", 78, 0xFF56);
  add("right", 79, 0xFF53);
  add("left", 80, 0xFF51);
  add("down", 81, 0xFF54);
  add("up", 82, 0xFF52);
  add("keypaddivide", 84, 0xFFAF);
  add("keypadtimes", 85, 0xFFAA);
  add("keypadminus", 86, 0xFFAD);
  add("keypadplus", 87, 0xFFAB);
  add("keypadenter", 88, 0xFF8D);
  add("ctrl", 224, 0xFFE3, 0x40);
  add("shift", 225, 0xFFE1, 0x1);
  add("alt", 226, 0xFFE9, 0x100);
  add("rightctrl", 228, 0xFFE4, 0x80);
  add("rightshift", 229, 0xFFE2, 0x2);
  add("rightalt", 230, 0xFFEA, 0x200);
  return keys;
}

template <typename Test>
const Key* FirstKeyThat(Test test) {
  const auto found = std::ranges::find_if(AllKeys(), test);
  return found == AllKeys().end() ? nullptr : &*found;
}

}  // namespace

std::span<const Key> AllKeys() {
  static const auto* const kKeys = new std::vector<Key>(MakeKeys());
  return *kKeys;
}

const Key* KeyNamed(std::string_view name) {
  static const auto* const kOtherNames = new std::map<std::string, std::string>{
      {"enter", "return"},    {"esc", "escape"},        {"spacebar", "space"},
      {"del", "delete"},      {"control", "ctrl"},      {"lctrl", "ctrl"},
      {"leftctrl", "ctrl"},   {"rctrl", "rightctrl"},   {"lshift", "shift"},
      {"leftshift", "shift"}, {"rshift", "rightshift"}, {"lalt", "alt"},
      {"leftalt", "alt"},     {"ralt", "rightalt"},     {"comma", ","},
      {"period", "."},        {"minus", "-"},           {"equals", "="},
      {"slash", "/"}};
  std::string word = absl::AsciiStrToLower(absl::StripAsciiWhitespace(name));
  if (word.size() > 1) absl::StrReplaceAll({{"_", ""}, {"-", ""}, {" ", ""}, {"arrow", ""}}, &word);
  if (const auto other = kOtherNames->find(word); other != kOtherNames->end()) word = other->second;
  return FirstKeyThat([&word](const Key& key) { return key.name == word; });
}

const Key* KeyWithScancode(int32_t scancode) {
  return FirstKeyThat([scancode](const Key& key) { return key.scancode == scancode; });
}

const Key* KeyWithKeysym(uint32_t keysym) {
  return FirstKeyThat([keysym](const Key& key) { return key.keysym == keysym; });
}

const Key* KeyThatTypes(char letter) {
  return FirstKeyThat([letter](const Key& key) {
    return letter != 0 && (key.letter == letter || key.shifted == letter);
  });
}

}  // namespace glitchwatch
