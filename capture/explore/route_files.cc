#include "capture/explore/route_files.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/files/atomic_file.h"
#include "base/text/settings.h"
#include "capture/secrets/secrets.h"
#include "re2/re2.h"
#include "results/report/formats/quoting.h"

namespace glitchwatch {
namespace {

// `is_stale` is given the number in each name that matches.
void RemoveNumbered(const std::filesystem::path& folder, const RE2& names,
                    const std::function<bool(size_t)>& is_stale) {
  std::vector<std::filesystem::path> stale;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (size_t number = 0;
        RE2::FullMatch(entry->path().filename().string(), names, &number) && is_stale(number))
      stale.push_back(entry->path());
  }
  for (const std::filesystem::path& path : stale) std::filesystem::remove_all(path, error);
}

}  // namespace

std::string RouteName(size_t number) { return absl::StrFormat("route-%02d", number); }

absl::Status WriteSuite(const std::filesystem::path& file, const PlayTest& test,
                        std::span<const Route> routes) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  // Paths go from the suite's folder, so that it can move together with the game.
  const auto from_suite = [&](const fs::path& path) {
    return fs::proximate(path.empty() ? "." : path, file.parent_path(), ignored).string();
  };
  std::vector<std::string> words = {"exec", "env", "-C", from_suite(test.folder)};
  const Secrets secrets(test.command);
  words.insert(words.end(), secrets.command().begin(), secrets.command().end());
  std::string shared = absl::StrCat("command = ", ShellLine(words), "\n");
  if (!test.home.empty())
    absl::StrAppend(&shared, "home = ", SettingValue(from_suite(test.home)), "\n");
  for (const fs::path& log : test.log_files)
    absl::StrAppend(&shared, "log = ", SettingValue(from_suite(log)), "\n");
  if (test.timeout_seconds != PlayTest().timeout_seconds)
    absl::StrAppend(&shared, "timeout_seconds = ", test.timeout_seconds, "\n");
  std::string text = absl::StrCat("[suite]\nformat = ", kSuiteFormat, "\n");
  for (const Route& route : routes) {
    absl::StrAppend(&text, "\n[test]\nname = ", route.name,
                    "\nreplay = ", SettingValue(from_suite(route.replay)), "\n", shared);
  }
  return WriteFileAtomically(file, text);
}

void RemoveOtherRoutes(const std::filesystem::path& output, std::span<const Route> kept,
                       size_t runs) {
  RemoveNumbered(output / "replays", RE2(R"(route-(\d+)\.replay)"), [kept](size_t number) {
    return std::ranges::count(kept, RouteName(number), &Route::name) == 0;
  });
  const auto is_later = [runs](size_t number) { return number > runs; };
  RemoveNumbered(output / "recordings",
                 RE2(R"(\d+-route-(\d+)\.(?:mp4|log|log\.json|frames\.csv))"), is_later);
  RemoveNumbered(output / "shots", RE2(R"(route-(\d+))"), is_later);
  RemoveNumbered(output / "shortest", RE2(R"(bug-(\d+)\.replay)"), [](size_t) { return true; });
}

}  // namespace glitchwatch
