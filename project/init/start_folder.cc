#include "project/init/start_folder.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "base/text/text.h"
#include "capture/play_test.h"
#include "capture/secrets/secrets.h"
#include "media/find_recordings.h"
#include "media/folders/file_kind.h"
#include "project/init/exploring.h"
#include "results/report/formats/quoting.h"

namespace glitchwatch {
namespace {

// A game's frame times under test say more of the machine than of the build.
constexpr std::array kTimingRules = {"hitch", "low_frame_rate"};

// As a shell would look for it.
bool IsProgram(const std::string& name) {
  const char* path = std::getenv("PATH");
  const std::vector<std::string> folders =
      absl::StrSplit(absl::StrContains(name, '/') || path == nullptr ? "" : path, ':');
  return std::ranges::any_of(folders, [&name](const std::filesystem::path& folder) {
    return access((folder / name).c_str(), X_OK) == 0;
  });
}

absl::StatusOr<std::string> CommandLine(const std::vector<std::string>& words) {
  if (Secrets(words).command() != words) {
    return absl::InvalidArgumentError(
        "the game's command holds a password or a token, and the settings are for committing; "
        "take it from a variable, as in: -- sh -c './game --password \"$PASSWORD\"'");
  }
  if (const std::string all = absl::StrJoin(words, " "); Printable(all) != all)
    return absl::InvalidArgumentError("the game's command must be one line; put it in a script");
  if (!IsProgram(words[0]))
    return About(words[0],
                 absl::NotFoundError("is neither a folder nor a program that can be run"));
  const std::string line = ShellLine(words);
  return line.starts_with('\'') ? "exec " + line : line;  // Or the quotes would be the settings'.
}

// So that the settings hold on another machine.
std::filesystem::path RelativeIfInside(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path below =
      path.lexically_proximate(std::filesystem::current_path(ignored));
  return (path.is_relative() || *below.begin() == ".." ? path : below).lexically_normal();
}

absl::StatusOr<Subject> SubjectOf(const InitOptions& options, const ProjectFolder& folder) {
  Subject subject;
  std::error_code ignored;
  if (options.subject.size() == 1 && std::filesystem::is_directory(options.subject[0], ignored)) {
    if (!options.suite.empty())
      return absl::InvalidArgumentError("--suite goes with a game, and not with a folder");
    const std::array given = {std::filesystem::path(options.subject[0])};
    const bool has_video = std::ranges::any_of(
        FindFootage(given, folder.path).recordings, [&ignored](const FoundRecording& found) {
          return is_regular_file(found.path, ignored) && KindOf(found.path) != FileKind::kImage;
        });
    (has_video || options.free_play ? subject.recordings : subject.screenshots) =
        (RelativeIfInside(given[0]) / "").parent_path();
    return subject;
  }
  if (!options.subject.empty()) {
    GW_ASSIGN_OR_RETURN(subject.command, CommandLine(options.subject));
  }
  if (!options.suite.empty()) {
    GW_RETURN_IF_ERROR(LoadSuite(options.suite, {}).status());
    subject.suite = RelativeIfInside(options.suite);
  }
  return subject;
}

// Such as the program's own folder, which an archive unpacks under the same name.
absl::Status CheckHoldsNothingElse(const ProjectFolder& folder) {
  std::error_code ignored;
  for (const std::filesystem::path& entry :
       std::filesystem::directory_iterator(folder.path, ignored)) {
    if (!entry.filename().string().starts_with('.') && entry != folder.replays() &&
        !IsThere(folder.work())) {
      return About(folder.path.string(),
                   absl::AlreadyExistsError("is there already, and is no project; move it away"));
    }
  }
  return absl::OkStatus();
}

absl::Status WriteSettings(const ProjectFolder& folder, const ProjectSettings& settings,
                           const Imports& imports) {
  GW_ASSIGN_OR_RETURN(const std::string config, imports.TakeConfig(folder));
  GW_ASSIGN_OR_RETURN(const std::vector<Section> given, ParseSettings(config));
  std::string text = settings.Text();
  for (const char* rule : kTimingRules) {
    if (settings.subject.IsGame() && std::ranges::count(given, rule, &Section::name) == 0) {
      absl::StrAppend(&text, "\n[", rule,
                      "]\nenabled = false  # Turn it on for a quiet machine, with jobs = 1.\n");
    }
  }
  return WriteFileAtomically(folder.settings(), config.empty() ? text : text + "\n" + config);
}

// Whether the settings are to be written. Those of a start that came to nothing, as with a mistyped
// command, are written over.
absl::StatusOr<bool> IsNewStart(const ProjectFolder& folder, const ProjectSettings& wanted,
                                const InitOptions& options) {
  if (!IsThere(folder.settings())) {
    GW_RETURN_IF_ERROR(CheckHoldsNothingElse(folder));
    return true;
  }
  GW_ASSIGN_OR_RETURN(const Project project, Project::Load(folder));
  const ProjectSettings& has = project.settings;
  const bool unfinished = IsThere(folder.work());
  const bool same_script =
      options.script.empty() || ReadFile(options.script, UINT64_MAX).value_or("") ==
                                    ReadFile(folder.script(), UINT64_MAX).value_or("");
  if ((wanted.subject == Subject() || wanted.subject == has.subject) && same_script &&
      (wanted.home.empty() || wanted.home == has.home) &&
      (options.keys.empty() || options.keys == has.keys) && (!options.headless || has.headless) &&
      (!options.free_play || !has.compare) && (options.imports.config.empty() || unfinished))
    return false;
  if (unfinished && wanted.subject != Subject() && !IsThere(folder.baselines()) &&
      !IsThere(folder.results()))
    return true;
  return About(folder.settings().string(),
               absl::AlreadyExistsError("says something else; edit it, and run glitchwatch init "
                                        "with nothing after it. To start over, remove its folder"));
}

}  // namespace

absl::StatusOr<Project> StartFolder(const InitOptions& options, const Progress& progress) {
  ProjectFolder folder;
  ProjectSettings wanted = {.compare = !options.free_play, .keys = options.keys};
  GW_ASSIGN_OR_RETURN(wanted.subject, SubjectOf(options, folder));
  wanted.headless = wanted.subject.IsGame() && (options.headless || !HasScreen());
  if (!options.home.empty()) wanted.home = RelativeIfInside(options.home);
  if (wanted.subject == Subject()) {
    const absl::StatusOr<ProjectFolder> found = ProjectFolder::Find();
    if (!found.ok()) {
      return absl::InvalidArgumentError(
          "give the game's command after --, or a folder of recordings or screenshots; see --help");
    }
    folder = *found;
  }
  GW_RETURN_IF_ERROR(options.imports.Check(progress));
  if (!options.script.empty()) GW_RETURN_IF_ERROR(NonEmptyFileSize(options.script).status());
  GW_ASSIGN_OR_RETURN(const bool is_new, IsNewStart(folder, wanted, options));
  const bool resuming = IsThere(folder.work());
  if (is_new) {
    if (!ExploredFootage(folder).empty()) GW_RETURN_IF_ERROR(RemoveWhole(folder.replays()));
    GW_RETURN_IF_ERROR(RemoveWhole(folder.work()));
    GW_RETURN_IF_ERROR(MakeFolder(folder.work()));
    GW_RETURN_IF_ERROR(options.script.empty() ? RemoveWhole(folder.script())
                                              : CopyWhole(options.script, folder.script()));
    GW_RETURN_IF_ERROR(WriteSettings(folder, wanted, options.imports));
  } else if (resuming) {
    progress.note("Going on from where it stopped.");
  }
  GW_RETURN_IF_ERROR(folder.WriteGitFiles());
  GW_RETURN_IF_ERROR(options.imports.CopyTo(folder, resuming, progress));
  GW_RETURN_IF_ERROR(MakeFolder(folder.work()));
  return Project::Load(folder);
}

}  // namespace glitchwatch
