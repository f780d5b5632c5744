#ifndef GLITCHWATCH_DETECT_LOG_LOG_SETTINGS_H_
#define GLITCHWATCH_DETECT_LOG_LOG_SETTINGS_H_

#include <string>
#include <vector>

namespace glitchwatch {

// The section [log] of the configuration.
struct LogSettings {
  bool enabled = true;
  std::vector<std::string> errors;   // A line that holds one of these is an error too.
  std::vector<std::string> ignored;  // An error that holds one of these is none.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_LOG_LOG_SETTINGS_H_
