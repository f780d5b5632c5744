#ifndef GLITCHWATCH_WATCH_SCREEN_H_
#define GLITCHWATCH_WATCH_SCREEN_H_

#include <map>
#include <memory>
#include <string>

#include "watch/child.h"

namespace glitchwatch {

// Starts an X server that no one sees, and points `environment` at it.
absl::StatusOr<std::unique_ptr<Child>> StartScreen(std::map<std::string, std::string>& environment);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_WATCH_SCREEN_H_
