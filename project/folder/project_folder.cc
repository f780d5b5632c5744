#include "project/folder/project_folder.h"

#include "base/files/atomic_file.h"
#include "base/status.h"

namespace glitchwatch {
namespace {

constexpr std::string_view kIgnored =
    R"(# Each check writes these. In CI, keep the history in a cache.
/results/
/history.sqlite*
# What init leaves.
/work/
/set_aside/
/coverage.png
/game.gwm.html
/game.gwm.checkpoint*
)";

constexpr std::string_view kAttributes =
    R"(# What is large goes to Git LFS, where that is installed.
/game.gwm filter=lfs diff=lfs merge=lfs -text
/game.gwm.pictures filter=lfs diff=lfs merge=lfs -text
/bugs.gwc filter=lfs diff=lfs merge=lfs -text
/baselines/** filter=lfs diff=lfs merge=lfs -text
/baselines/**/*.json !filter !diff !merge text
)";

absl::Status FileSystemError(const std::filesystem::path& path, const std::error_code& error,
                             std::string_view what) {
  return error ? About(path.string(), absl::ErrnoToStatus(error.value(), what)) : absl::OkStatus();
}

}  // namespace

absl::StatusOr<ProjectFolder> ProjectFolder::Find() {
  std::error_code error;
  Path above = std::filesystem::current_path(error);
  for (ProjectFolder folder; !error; folder.path = ".." / folder.path) {
    if (IsThere(folder.settings())) return folder;
    if (!above.has_relative_path()) break;
    above = above.parent_path();
  }
  return absl::NotFoundError(
      "there is no glitchwatch/settings.ini in this folder or above it; start with glitchwatch "
      "init");
}

absl::Status ProjectFolder::WriteGitFiles() const {
  for (const auto& [name, text] :
       {std::pair(".gitignore", kIgnored), std::pair(".gitattributes", kAttributes)}) {
    if (!IsThere(path / name)) GW_RETURN_IF_ERROR(WriteFileAtomically(path / name, text));
  }
  return absl::OkStatus();
}

bool ProjectFolder::HasFinishedCheck() const {
  return IsThere(latest() / "events.json") && !IsThere(unfinished());
}

bool IsThere(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

absl::Status RemoveWhole(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::remove_all(path, error);
  return FileSystemError(path, error, "cannot be removed");
}

absl::Status CopyWhole(const std::filesystem::path& from, const std::filesystem::path& to) {
  GW_RETURN_IF_ERROR(MakeFolder(to.parent_path()));
  const std::filesystem::path staged = HiddenBeside(to);
  std::error_code error;
  std::filesystem::copy(from, staged, std::filesystem::copy_options::recursive, error);
  absl::Status status = FileSystemError(from, error, "cannot be copied");
  if (status.ok()) status = MoveWhole(staged, to);
  RemoveWhole(staged).IgnoreError();
  return status;
}

absl::Status MoveWhole(const std::filesystem::path& from, const std::filesystem::path& to) {
  GW_RETURN_IF_ERROR(MakeFolder(to.parent_path()));
  std::error_code error;
  std::filesystem::rename(from, to, error);
  return FileSystemError(to, error, "cannot be written");
}

}  // namespace glitchwatch
