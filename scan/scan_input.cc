#include "scan/scan_input.h"

#include <map>
#include <set>

#include "base/status.h"
#include "media/sources/live_source.h"
#include "results/report/test_name.h"

namespace glitchwatch {

namespace {

// Its test's name, after this many of the folders that the name leaves out.
std::string WithFolders(const ScanInput& input, size_t count) {
  std::error_code ignored;
  std::filesystem::path above =
      (absolute(input.path, ignored).lexically_normal() / "").parent_path();
  std::filesystem::path name = input.test_name;
  for (auto part = name.begin(); part != name.end(); ++part) above = above.parent_path();
  for (; count > 0 && above.has_relative_path(); --count, above = above.parent_path())
    name = above.filename() / name;
  return AsTestName(name.string());
}

}  // namespace

void NameApart(std::span<ScanInput> inputs) {
  constexpr size_t kMostFolders = 64;
  std::map<std::string, std::vector<ScanInput*>> by_name;
  for (ScanInput& input : inputs) by_name[AsTestName(input.test_name)].push_back(&input);
  std::set<std::string> taken;
  for (const auto& [name, sharing] : by_name) {
    if (sharing.size() == 1) taken.insert(sharing.front()->test_name = name);
  }
  for (const auto& [name, sharing] : by_name) {
    if (sharing.size() == 1) continue;
    const auto tell_apart = [&](size_t count) {
      std::set<std::string> names;
      return std::ranges::all_of(sharing, [&](const ScanInput* input) {
        const std::string longer = WithFolders(*input, count);
        return !taken.contains(longer) && names.insert(longer).second;
      });
    };
    size_t folders = 1;
    while (folders <= kMostFolders && !tell_apart(folders)) ++folders;
    // No folder tells two spellings of one name apart, or a file from itself.
    int number = 0;
    for (ScanInput* input : sharing) {
      input->test_name = folders <= kMostFolders ? WithFolders(*input, folders)
                         : ++number == 1         ? name
                                                 : absl::StrCat(name, " (", number, ")");
      taken.insert(input->test_name);
    }
  }
}

std::string TestName(const std::filesystem::path& recording,
                     std::span<const std::filesystem::path> arguments) {
  for (const std::filesystem::path& argument : arguments) {
    const std::filesystem::path below = recording.lexically_relative(argument);
    if (!below.empty() && below != "." && *below.begin() != "..") return below.string();
  }
  return (recording / "").parent_path().filename().string();
}

std::vector<ScanInput> ToInputs(std::span<const FoundRecording> recordings,
                                std::span<const std::filesystem::path> arguments) {
  std::vector<ScanInput> inputs;
  for (const FoundRecording& found : recordings) {
    const bool live = IsLiveSource(found.path.string());
    const std::string name = PublicName(found.path.string());
    const std::string test = live ? name : TestName(found.path, arguments);
    const int tracks = CountVideoTracks(found.path);
    for (int i = 1; i <= tracks; ++i) {
      const int track = tracks > 1 ? i : 0;
      const std::string suffix = i > 1 ? absl::StrCat(" (video track ", i, ")") : "";
      inputs.push_back(
          {name + suffix, test + suffix, live ? "" : found.path, live,
           [found, track](ReadOptions options) -> absl::StatusOr<std::unique_ptr<Recording>> {
             GW_RETURN_IF_ERROR(found.status);
             options.video_track = track;
             options.sound &= track <= 1;
             return Recording::Open(found.path, options);
           }});
    }
  }
  return inputs;
}

}  // namespace glitchwatch
