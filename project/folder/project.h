#ifndef GLITCHWATCH_PROJECT_FOLDER_PROJECT_H_
#define GLITCHWATCH_PROJECT_FOLDER_PROJECT_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "detect/inspectors/config.h"
#include "project/folder/project_folder.h"
#include "results/report/triage/triage.h"

namespace glitchwatch {

inline constexpr int kProjectFormat = 1;

// What is tested: a game, by its replays or its suite or both, or else a folder. Paths are from the
// project's root.
struct Subject {
  std::string command;  // For a shell.
  std::filesystem::path suite;
  std::filesystem::path recordings;
  std::filesystem::path screenshots;

  bool IsGame() const { return !command.empty() || !suite.empty(); }
  const std::filesystem::path& Folder() const {
    return recordings.empty() ? screenshots : recordings;
  }
  bool operator==(const Subject&) const = default;
};

// The section [project] of the settings, which docs/nightly.md describes.
struct ProjectSettings {
  Subject subject;
  bool headless = false;
  bool compare = true;         // With approved runs. If not, the model alone judges the picture.
  int jobs = 0;                // 0 leaves it to the machine.
  double timeout_seconds = 0;  // 0 is the usual.
  std::vector<std::filesystem::path> logs;
  std::filesystem::path home;  // Each run of the game starts from a copy of it. May be empty.
  std::string base_branch = "main";
  bool flaky_passes = false;
  double min_severity = 0;
  double false_alarms_per_hour = kDefaultFalseAlarmsPerHour;
  std::string keys;  // That `init` may press.

  // The section's text: what differs from the defaults, and the rest as comments.
  std::string Text() const;
};

// A folder with its settings read.
struct Project {
  ProjectFolder folder;
  ProjectSettings settings;
  Config config;  // The settings' other sections.

  static absl::StatusOr<Project> Load(const ProjectFolder& folder);
  // The one in the current folder or above it, if `init` has finished it.
  static absl::StatusOr<Project> Find();

  // With the known bugs and the decisions as they are on disk now.
  absl::StatusOr<Policy> LoadPolicy() const;
};

// Whether a game's window has somewhere to show.
bool HasScreen();

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_FOLDER_PROJECT_H_
