#include "capture/log/file_looks.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "capture/log/zip_listing.h"

namespace glitchwatch {
namespace {

std::string Folded(const std::filesystem::path& path) {
  return absl::AsciiStrToLower(path.string());
}

// Without extensions, by the stems of their names.
std::multimap<std::string, std::string> PackedFiles(const std::set<std::filesystem::path>& read) {
  std::multimap<std::string, std::string> packed;
  for (const std::filesystem::path& file : read) {
    for (const std::filesystem::path& entry : ListZip(file))
      packed.emplace(Folded(entry.stem()),
                     "/" + Folded(std::filesystem::path(entry).replace_extension()));
  }
  return packed;
}

}  // namespace

bool IsOfTheSystem(const std::filesystem::path& file) {
  constexpr auto kFolders = std::to_array<std::string_view>(
      {"/proc/", "/sys/", "/dev/", "/etc/", "/run/", "/var/cache/", "/var/run/", "/var/lib/dbus/"});
  constexpr auto kParts = std::to_array<std::string_view>(
      {"/.cache/", "/mesa_shader_cache", "/share/X11/", "/share/icons/", "/.icons/",
       "/share/locale/", "/share/alsa/", "/fontconfig/", "/drirc.d/", "/glvnd/", "/vulkan/icd.d/",
       "_layer.d/", "/pulse/", "/pipewire/", "/openal/", "alsoft", ".so."});
  const std::string& path = file.native();
  return path.ends_with(".so") ||
         std::ranges::any_of(kFolders, [&](auto folder) { return path.starts_with(folder); }) ||
         std::ranges::any_of(kParts, [&](auto part) { return absl::StrContains(path, part); });
}

std::string ShortPath(const std::filesystem::path& file) {
  return file.parent_path().filename() / file.filename();
}

void FileLooks::AddFound(const std::filesystem::path& file) {
  found_names_.insert(Folded(file.filename()));
}

void FileLooks::AddFoundInstead(const std::filesystem::path& file) {
  found_stems_.insert(Folded(file.stem()));
}

std::vector<FileLooks::Miss> FileLooks::FoundNowhere(
    const std::set<int>& processes, const std::set<std::filesystem::path>& read) const {
  // A game that tries several extensions is content with any of them, wherever it turns up.
  std::set<std::string> found = found_stems_;
  for (const Miss& miss : misses_) {
    std::error_code ignored;  // A game makes its settings and saves, once it has missed them.
    if (found_names_.contains(Folded(miss.file.filename())) || exists(miss.file, ignored))
      found.insert(Folded(miss.file.stem()));
  }
  std::vector<Miss> missing;
  std::ranges::copy_if(misses_, std::back_inserter(missing), [&](const Miss& miss) {
    // It may add an extension to a name that has one.
    const std::string stem = Folded(miss.file.stem());
    return processes.contains(miss.process) && !found.contains(stem) &&
           !found_names_.contains(stem);
  });
  if (missing.empty()) return missing;
  const std::multimap<std::string, std::string> packed = PackedFiles(read);
  std::set<std::string> listed;
  std::erase_if(missing, [&](const Miss& miss) {
    const std::string stem = Folded(miss.file.stem());
    const std::string sought = Folded(std::filesystem::path(miss.file).replace_extension());
    const auto [first, end] = packed.equal_range(stem);
    return std::any_of(first, end, [&](const auto& one) { return sought.ends_with(one.second); }) ||
           !listed.insert(stem).second;
  });
  return missing;
}

}  // namespace glitchwatch
