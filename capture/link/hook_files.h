#ifndef GLITCHWATCH_CAPTURE_LINK_HOOK_FILES_H_
#define GLITCHWATCH_CAPTURE_LINK_HOOK_FILES_H_

#include <filesystem>
#include <map>
#include <string>

#include "absl/status/status.h"

namespace glitchwatch {

// Which of our two libraries a game gets. Only the second can change what it draws.
enum class Hooks : uint8_t { kWatcher, kMutator };

// Puts in `folder` what makes a process load our library, both by LD_PRELOAD and as a Vulkan layer,
// and points `environment` at it. Nothing is installed, so no other program is touched.
absl::Status WriteHookFiles(const std::filesystem::path& folder, Hooks hooks,
                            std::map<std::string, std::string>& environment);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_LINK_HOOK_FILES_H_
