#include "project/check/conclusion.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_split.h"
#include "base/status.h"
#include "base/text/text.h"
#include "project/folder/git.h"
#include "results/history/add.h"
#include "results/history/edits.h"
#include "results/history/look_up.h"
#include "results/history/site/wording.h"
#include "results/history/store/load.h"
#include "results/history/store/store.h"
#include "results/report/judged/judged.h"

namespace glitchwatch {
namespace {

constexpr int kMostGoneNamed = 10;

// The passing second play of a flaky test is among them, by which the history knows it for one.
absl::StatusOr<std::vector<ScannedRun>> RunsOf(const Summary& summary) {
  std::map<std::pair<std::filesystem::path, std::string>, const InputSummary*> inputs;
  std::set<std::filesystem::path> folders;
  for (const InputSummary& input : summary.inputs) {
    if (input.folder.empty()) continue;
    inputs[{*folders.insert(input.folder).first, input.test_name}] = &input;
    if (input.second_play == SecondPlay::kPassed)
      inputs[{*folders.insert(input.folder / kSecondPlayFolder).first, input.test_name}] = &input;
  }
  GW_ASSIGN_OR_RETURN(std::vector<ScannedRun> all,
                      LoadScannedRuns(std::vector(folders.begin(), folders.end())));
  std::vector<ScannedRun> runs;
  for (ScannedRun& scanned : all) {
    const auto input = inputs.find({scanned.input.folder, scanned.input.test_name});
    if (input == inputs.end()) continue;
    runs.emplace_back(std::move(scanned)).run.command = input->second->command;
  }
  return runs;
}

void CompareWithBase(Database& store, const ProjectFolder& folder, const BuildIdentity& build,
                     Summary& summary) {
  const std::set<std::string> ancestors =
      absl::StrSplit(AskGit(folder, {"rev-list", "--max-count=10000", "HEAD"}).value_or(""), '\n',
                     absl::SkipEmpty());
  std::map<Context, std::map<std::string, std::vector<Trace>>> seen;  // By tags.
  for (InputSummary& input : summary.inputs) {
    if (input.events.empty()) continue;
    if (!seen.contains(input.tags))
      seen[input.tags] = SeenOnBranch(store, build.base, input.tags, ancestors);
    for (KeptEvent& event : input.events) {
      // A crash leaves the rest of its test unjudged, so only a person may let one pass.
      if (std::ranges::count(kRunInspectors, event.inspector) > 0) continue;
      const Trace trace = TraceOf(input, event);
      const bool shared =
          std::ranges::any_of(seen[input.tags][input.test_name],
                              [&trace](const Trace& old) { return IsSameAgain(old, trace); });
      event.also_on = shared ? build.base : "";
    }
  }
}

absl::Status NoteBugsThatAreGone(Database& store, const BuildIdentity& build, Summary& summary) {
  GW_ASSIGN_OR_RETURN(const History history, LoadHistory(store));
  int gone = 0;
  for (const Bug& bug : history.bugs) {
    const std::optional<int>& since = bug.course.fixed_build;
    if (since.has_value() && history.builds[*since].name == build.name && ++gone <= kMostGoneNamed)
      summary.notes.push_back(absl::StrCat("bug ", bug.id, " is gone: ", Headline(bug)));
  }
  if (gone > kMostGoneNamed)
    summary.notes.push_back(Counted(gone - kMostGoneNamed, "more bug") + " went too");
  return absl::OkStatus();
}

}  // namespace

absl::Status Conclude(const Project& project, const BuildIdentity& build, const Policy& policy,
                      bool keeps, Summary& summary, const Progress& progress) {
  GW_ASSIGN_OR_RETURN(const std::vector<ScannedRun> runs, RunsOf(summary));
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Database> store,
                      OpenStore(project.folder.history(), StoreAccess::kCreate, progress));
  if (!build.base.empty()) CompareWithBase(*store, project.folder, build, summary);
  GW_RETURN_IF_ERROR(AddRuns(*store, runs, build.name).status());
  summary.numbered_by_history = NumberByHistory(*store, runs, summary.inputs);
  Triage(policy, summary);
  summary.notes.push_back(absl::StrCat("this is build ", build.name,
                                       build.branch.empty() ? "" : " of " + build.branch,
                                       build.base.empty() ? "" : ", judged against " + build.base));
  if (!keeps) return store->status();
  GW_RETURN_IF_ERROR(CopyDecisionsTo(*store, summary));
  GW_RETURN_IF_ERROR(NoteBugsThatAreGone(*store, build, summary));
  return Commit(*store);
}

absl::Status CopyDecisionsTo(Database& store, const Summary& summary) {
  for (const std::vector<Summary::Listed>& sightings : summary.Bugs()) {
    const KeptEvent& worst = *sightings.front().event;
    if (worst.bug == 0) continue;
    BugEdit edit = {.false_alarm = true};
    if (!worst.name.empty()) edit.title = Shortened(worst.name, kLongestTitle - 3);
    for (const auto& [input, event] : sightings) {
      if (!event->ticket.empty()) edit.ticket = Shortened(event->ticket, kLongestTitle - 3);
      if (event->status != KeptEvent::Status::kNotABug) edit.false_alarm = false;
    }
    GW_RETURN_IF_ERROR(EditBug(store, worst.bug, edit));
  }
  return absl::OkStatus();
}

}  // namespace glitchwatch
