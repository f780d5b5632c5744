#ifndef GLITCHWATCH_PROJECT_FOLDER_PROJECT_FOLDER_H_
#define GLITCHWATCH_PROJECT_FOLDER_PROJECT_FOLDER_H_

#include <filesystem>

#include "absl/status/statusor.h"

namespace glitchwatch {

// Where everything lies in the folder glitchwatch/. docs/nightly.md has the same list.
struct ProjectFolder {
  using Path = std::filesystem::path;

  Path path = "glitchwatch";

  // In the current folder, or the nearest above it.
  static absl::StatusOr<ProjectFolder> Find();

  // From the folder that holds it, where the game runs and the settings' paths start.
  Path FromRoot(const Path& below = ".") const {
    return (path.parent_path() / below).lexically_normal();
  }

  // Text, for git.
  Path settings() const { return path / "settings.ini"; }
  Path script() const { return path / "start.script"; }
  Path replays() const { return path / "replays"; }
  Path decisions() const { return path / "decisions"; }
  Path known_bugs() const { return path / "known_bugs.ini"; }
  // Large, for Git LFS.
  Path baselines() const { return path / "baselines"; }
  Path model() const { return path / "game.gwm"; }
  Path catalog() const { return path / "bugs.gwc"; }
  // Left out of git.
  Path history() const { return path / "history.sqlite"; }
  Path results() const { return path / "results"; }
  Path latest() const { return results() / "latest"; }
  Path previous() const { return results() / "previous"; }
  // It is there until a check has concluded, since `latest` holds its first play's verdict before.
  Path unfinished() const { return results() / "unfinished"; }
  Path set_aside() const { return path / "set_aside"; }  // Replays that make no test.
  Path coverage() const { return path / "coverage.png"; }
  Path work() const { return path / "work"; }  // It is there only while `init` is unfinished.

  bool HasFinishedCheck() const;

  // Writes .gitignore and .gitattributes, but for one that is there already.
  absl::Status WriteGitFiles() const;
};

// False too if that cannot be told.
bool IsThere(const std::filesystem::path& path);

// A file, or a folder with all that it holds. It need not exist.
absl::Status RemoveWhole(const std::filesystem::path& path);

// The copy appears whole or not at all. Nothing may be at `to` yet.
absl::Status CopyWhole(const std::filesystem::path& from, const std::filesystem::path& to);

absl::Status MoveWhole(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_FOLDER_PROJECT_FOLDER_H_
