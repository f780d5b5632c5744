#ifndef GLITCHWATCH_DETECT_TEXT_TEXT_SETTINGS_H_
#define GLITCHWATCH_DETECT_TEXT_TEXT_SETTINGS_H_

#include <string>
#include <vector>

namespace glitchwatch {

// The section [text] of the configuration.
struct TextSettings {
  bool enabled = true;
  std::vector<std::string> languages = {"eng"};  // By Tesseract's names.
  std::vector<std::string> ignored;              // A fault whose words hold one of these is none.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_TEXT_TEXT_SETTINGS_H_
