#include "capture/link/hook_files.h"

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "base/files/atomic_file.h"
#include "base/status.h"

namespace glitchwatch {
namespace {

// An implicit layer lies above those that a game or its user turns on, so the validation layer
// checks it. Older loaders skip one whose api_version is below the game's.
constexpr std::string_view kLayerManifest = R"({
  "file_format_version": "1.2.1",
  "layer": {
    "name": "VK_LAYER_GLITCHWATCH_capture",
    "type": "GLOBAL",
    "library_path": "$0",
    "library_arch": "64",
    "api_version": "1.4.0",
    "implementation_version": "1",
    "description": "Copies frames for glitchwatch watch",
    "functions": {"vkNegotiateLoaderLayerInterfaceVersion": "glitchwatch_negotiate_layer"},
    "disable_environment": {"GLITCHWATCH_NO_LAYER": "1"}
  }
}
)";

std::string VariableOr(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

}  // namespace

absl::Status WriteHookFiles(const std::filesystem::path& folder, Hooks hooks,
                            std::map<std::string, std::string>& environment) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path library = fs::canonical("/proc/self/exe", error).parent_path().parent_path() /
                           (hooks == Hooks::kMutator ? "lib/libglitchwatch_mutator.so"
                                                     : "lib/libglitchwatch_preload.so");
  if (!fs::exists(library, error))
    return About(library.string(),
                 absl::NotFoundError("is missing; build or install glitchwatch again"));
  const std::string link = folder / "preload.so";
  fs::create_symlink(library, link, error);
  if (error) return absl::ErrnoToStatus(error.value(), link);
  const fs::path manifest = folder / "vulkan/implicit_layer.d/glitchwatch.json";
  GW_RETURN_IF_ERROR(PrepareToWrite(manifest));
  GW_RETURN_IF_ERROR(WriteFileAtomically(manifest, absl::Substitute(kLayerManifest, link)));
  environment["LD_PRELOAD"] = absl::StrCat(link, " ", VariableOr("LD_PRELOAD", ""));
  // The layer that is found first lies nearest the game, where it sees no overlay. The loader looks
  // here before /etc and the folders of data, where overlays are installed.
  environment["XDG_CONFIG_DIRS"] =
      absl::StrCat(folder.string(), ":", VariableOr("XDG_CONFIG_DIRS", "/etc/xdg"));
  return absl::OkStatus();
}

}  // namespace glitchwatch
