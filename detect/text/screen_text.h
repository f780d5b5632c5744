#ifndef GLITCHWATCH_DETECT_TEXT_SCREEN_TEXT_H_
#define GLITCHWATCH_DETECT_TEXT_SCREEN_TEXT_H_

#include <cstdint>
#include <optional>
#include <string>

#include "frame/result.h"

namespace glitchwatch {

struct TextFault {
  enum class Kind : uint8_t {
    kMissingGlyphs,
    kRawKey,
    kPlaceholder,
    kNoValue,
    kMojibake,
    kCutOff,
    kOverlap
  };

  Kind kind = Kind::kRawKey;
  std::string look;
};

// One line of text, for as long as it stays on the screen.
struct ScreenText {
  int64_t number = 0;  // In order of appearance.
  Region region;
  int64_t first_frame = 0;
  int64_t last_frame = 0;
  double start_time = 0;
  double end_time = 0;
  std::string words;
  bool legible = false;  // Its words are sure enough to be quoted.
  bool foreign = false;  // It is plainly text, and in none of the languages that are read.
  std::optional<TextFault> fault;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_TEXT_SCREEN_TEXT_H_
