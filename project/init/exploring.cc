#include "project/init/exploring.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "base/text/text.h"
#include "capture/explore/explore.h"
#include "project/play/project_tests.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostControlsNamed = 5;

std::filesystem::path ExploringFolder(const ProjectFolder& folder) {
  return folder.work() / "explored";
}

std::filesystem::path ExploringRecord(const ProjectFolder& folder) {
  return ExploringFolder(folder) / "covered.txt";
}

}  // namespace

absl::Status ExploreProject(const Project& project, const Timetable::Begun& step) {
  const ProjectFolder& folder = project.folder;
  // A second of play for each second allowed. A game that draws more slowly is cut short.
  ExploreOptions options = {GameOf(project), step.seconds};
  options.test.in_suite = false;
  if (IsThere(folder.script())) options.test.script = folder.script();
  options.keys = project.settings.keys;
  options.scan = {.output = ExploringFolder(folder), .config = project.config};
  GW_RETURN_IF_ERROR(RemoveWhole(options.scan.output));
  Explored explored;
  GW_RETURN_IF_ERROR(step.InTime([&](const Progress& progress) -> absl::Status {
    GW_ASSIGN_OR_RETURN(explored, Explore(options, progress));
    return absl::OkStatus();
  }));
  if (explored.routes.empty()) {
    return absl::DeadlineExceededError(
        "the game did not get to any play in the time for exploring; raise --minutes");
  }
  if (ReplaysOf(folder).empty()) {
    for (const Route& route : explored.routes)
      GW_RETURN_IF_ERROR(MoveWhole(route.replay, folder.replays() / route.replay.filename()));
  }
  GW_RETURN_IF_ERROR(MoveWhole(explored.coverage_picture, folder.coverage()));
  std::vector<std::string>& controls = explored.working_controls;
  controls.resize(std::min(controls.size(), kMostControlsNamed));
  return WriteFileAtomically(
      ExploringRecord(folder),
      absl::StrFormat(
          "Found %s in %.0f seconds of play%s. See that %s shows more than menus.",
          Counted(explored.coverage.places(), "place"), explored.coverage.seconds,
          controls.empty() ? "" : ", mostly by pressing " + absl::StrJoin(controls, ", "),
          folder.coverage().string()));
}

std::filesystem::path ExploredFootage(const ProjectFolder& folder) {
  return IsThere(ExploringRecord(folder)) ? ExploringFolder(folder) / "recordings" : "";
}

std::string ExploredWords(const ProjectFolder& folder) {
  return ReadFile(ExploringRecord(folder), UINT64_MAX).value_or("");
}

}  // namespace glitchwatch
