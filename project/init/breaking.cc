#include "project/init/breaking.h"

#include <algorithm>

#include "absl/strings/strip.h"
#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "capture/mutate/mutate.h"
#include "detect/events/event_tracker.h"
#include "eval/data/data_set.h"
#include "project/play/local_scoring.h"
#include "project/play/project_tests.h"

namespace glitchwatch {
namespace {

// Of each kind's lasting faults, and as many of its passing ones.
constexpr int kFaultsTriedOfAKind = 2;

std::filesystem::path FaultsFolder(const ProjectFolder& folder) { return folder.work() / "faults"; }

// It is written last, and holds why there are no faults, or nothing.
std::filesystem::path BreakingRecord(const ProjectFolder& folder) {
  return folder.work() / "broken.txt";
}

std::string WhyNoFaults(const ProjectFolder& folder) {
  return ReadFile(BreakingRecord(folder), UINT64_MAX).value_or("");
}

}  // namespace

absl::Status BreakProject(const Project& project, const Timetable::Begun& step) {
  const ProjectFolder& folder = project.folder;
  if (IsThere(BreakingRecord(folder))) return absl::OkStatus();
  absl::Status broken = step.InTime([&](const Progress& progress) {
    return Mutate({.game = GameOf(project),
                   .replays = ReplaysOf(folder),
                   .output = FaultsFolder(folder),
                   .seconds = step.seconds},
                  progress)
        .status();
  });
  if (step.progress.StopRequested()) return broken;
  return WriteFileAtomically(BreakingRecord(folder), broken.message());
}

std::filesystem::path FaultsToLearn(const ProjectFolder& folder) {
  return IsThere(BreakingRecord(folder)) && WhyNoFaults(folder).empty() ? FaultsFolder(folder) : "";
}

absl::Status CountCatches(const Project& project, const Progress& progress, InitOutcome& outcome) {
  outcome.no_faults = WhyNoFaults(project.folder);
  const std::filesystem::path faults = FaultsToLearn(project.folder);
  if (faults.empty()) return absl::OkStatus();
  std::vector<std::filesystem::path> clips;
  for (const LabelledClip& clip :
       FindDataSet(faults, kFaultsTriedOfAKind).value_or(std::vector<LabelledClip>())) {
    if (!clip.kind.empty()) clips.push_back(clip.path);
  }
  if (clips.empty()) {
    outcome.no_faults = "no fault stayed in view for long enough";
    return absl::OkStatus();
  }
  const bool compares = project.settings.compare;
  ScanOptions options = {.output = project.folder.work() / "caught", .config = project.config};
  if (compares) options.baselines = {faults / "baseline"};
  // Where there is a baseline it has the last word, so the model would only cost time.
  const LocalScoring scoring = {.model = compares ? "" : project.folder.model(),
                                .false_alarms_per_hour = project.settings.false_alarms_per_hour};
  GW_ASSIGN_OR_RETURN(const StreamOpener opener, scoring.Open(options, progress));
  GW_ASSIGN_OR_RETURN(const Summary summary,
                      Scan(ToInputs(FindRecordings(clips), std::array{faults / "test"}), options,
                           opener, progress));
  for (const InputSummary& input : summary.inputs) {
    const std::string kind = std::filesystem::path(input.test_name).parent_path();
    InitOutcome::Catch& count =
        outcome.catches[std::string(absl::StripPrefix(kind, kLastingPrefix))];
    ++count.tried;
    if (compares ? HasChanged(input)
                 : std::ranges::count(input.events, kRegularityInspector, &Event::inspector) > 0)
      ++count.caught;
  }
  return absl::OkStatus();
}

}  // namespace glitchwatch
