#ifndef GLITCHWATCH_CAPTURE_PROCESS_OWN_HOME_H_
#define GLITCHWATCH_CAPTURE_PROCESS_OWN_HOME_H_

#include <filesystem>
#include <map>
#include <string>

#include "absl/status/status.h"

namespace glitchwatch {

// Makes `home`, as a copy of `original` unless that is empty, and points `environment` at it. A
// game then starts the same each time, and cannot change a person's saves and settings.
absl::Status MakeOwnHome(const std::filesystem::path& home, const std::filesystem::path& original,
                         std::map<std::string, std::string>& environment);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_PROCESS_OWN_HOME_H_
