#include "project/init/unsteady_tests.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "base/text/settings.h"
#include "base/text/text.h"
#include "capture/replay/replay_file.h"

namespace glitchwatch {
namespace {

// The rest of the file's text stays as it is.
absl::Status StopComparing(const ProjectFolder& folder) {
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(folder.settings(), UINT64_MAX));
  GW_ASSIGN_OR_RETURN(const std::vector<Section> sections, ParseSettings(text));
  const Section& own = *std::ranges::find(sections, "project", &Section::name);
  std::vector<std::string> lines = absl::StrSplit(PlainText(text), '\n');
  std::string& line = lines.at(own.LineOf("compare") - 1);
  line = own.LineOf("compare") == own.line() ? line + "\ncompare = false" : "compare = false";
  return WriteFileAtomically(folder.settings(), absl::StrJoin(lines, "\n"));
}

// Its thumbnails are what it would be found to drift from.
absl::Status ForgetThumbnails(const std::filesystem::path& file) {
  GW_ASSIGN_OR_RETURN(Replay replay, Replay::Load(file));
  replay.thumbnails.clear();
  return WriteFileAtomically(file, replay.Text());
}

}  // namespace

absl::Status DealWithUnsteadyTests(Project& project, InitOutcome& outcome) {
  const ProjectFolder& folder = project.folder;
  NewTests& fresh = outcome.new_tests;
  const auto replay_of = [&folder](const std::string& test) {
    return folder.replays() / (test + kReplayExtension);
  };
  if (fresh.none_is_steady && !fresh.strayed.empty() && IsThere(folder.model()) &&
      project.settings.subject.IsGame()) {
    for (const std::string& test : fresh.strayed) {
      if (IsThere(replay_of(test))) GW_RETURN_IF_ERROR(ForgetThumbnails(replay_of(test)));
      fresh.unsteady.erase(test);
    }
    GW_RETURN_IF_ERROR(StopComparing(folder));
    project.settings.compare = false;
    outcome.became_free_play = true;
  }
  for (const auto& [test, why] : fresh.unsteady) {
    if (!IsThere(replay_of(test))) continue;
    GW_RETURN_IF_ERROR(MoveWhole(replay_of(test), folder.set_aside() / replay_of(test).filename()));
    outcome.set_aside[test] = why;
  }
  for (const auto& [test, why] : outcome.set_aside) fresh.unsteady.erase(test);
  return absl::OkStatus();
}

}  // namespace glitchwatch
