#include "capture/process/own_home.h"

#include <cstdlib>

#include "base/files/atomic_file.h"
#include "base/status.h"

namespace glitchwatch {

absl::Status MakeOwnHome(const std::filesystem::path& home, const std::filesystem::path& original,
                         std::map<std::string, std::string>& environment) {
  namespace fs = std::filesystem;
  GW_RETURN_IF_ERROR(MakeFolder(home));
  std::error_code error;
  if (!original.empty()) {
    if (!fs::is_directory(original, error))
      return About(original.string(), absl::NotFoundError("is no folder, so it cannot be a home"));
    // Links stay links: a Wine prefix has one to the root of the file system.
    fs::copy(original, home, fs::copy_options::recursive | fs::copy_options::copy_symlinks, error);
    if (error) return absl::ErrnoToStatus(error.value(), original.string() + ": cannot be copied");
  }
  // The key to the user's display stays where it is.
  const char* users = std::getenv("HOME");
  if (users != nullptr && std::getenv("XAUTHORITY") == nullptr)
    environment["XAUTHORITY"] = fs::path(users) / ".Xauthority";
  environment["HOME"] = home;
  for (const auto& [variable, folder] : {std::pair("XDG_CONFIG_HOME", ".config"),
                                         {"XDG_DATA_HOME", ".local/share"},
                                         {"XDG_STATE_HOME", ".local/state"},
                                         {"XDG_CACHE_HOME", ".cache"}}) {
    GW_RETURN_IF_ERROR(MakeFolder(environment[variable] = home / folder));
  }
  return absl::OkStatus();
}

}  // namespace glitchwatch
