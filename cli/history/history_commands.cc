#include "cli/history/history_commands.h"

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/text/text.h"
#include "results/history/check.h"
#include "results/history/site/site.h"
#include "results/history/site/wording.h"
#include "results/history/store/store.h"

namespace glitchwatch {
namespace {

// Returns what to tell the user.
absl::StatusOr<std::string> EditHistory(const HistoryEditCommand& command, Database& store) {
  using Action = HistoryEditCommand::Action;
  if (command.action == Action::kJoin) {
    std::vector<int64_t> bugs = command.others;
    bugs.push_back(command.bug);
    GW_ASSIGN_OR_RETURN(const int64_t kept, JoinBugs(store, bugs));
    return absl::StrCat("They are now bug ", kept, ".");
  }
  if (command.action == Action::kSplit) {
    GW_ASSIGN_OR_RETURN(const int64_t part,
                        SplitBug(store, command.bug, command.others, command.tests));
    return absl::StrCat("Those sightings are now bug ", part, ".");
  }
  if (command.action == Action::kPrune) {
    GW_ASSIGN_OR_RETURN(const int64_t pruned, PruneEvidence(store, command.kept_builds));
    return absl::StrCat("Dropped the pictures of ", Counted(pruned, "sighting"), ".");
  }
  GW_RETURN_IF_ERROR(EditBug(store, command.bug, command.edit));
  return absl::StrCat("Changed bug ", command.bug, ".");
}

}  // namespace

absl::StatusOr<ExitStatus> Run(const HistoryAddOptions& options, Console& console) {
  GW_ASSIGN_OR_RETURN(const AddedToHistory added, AddToHistory(options, console.progress()));
  if (added.runs > 0) {
    console.Print(absl::StrCat(
        "Added ", Counted(added.runs, "run"), " to build ", options.build, ", with ",
        added.sightings == 0
            ? "no bug"
            : absl::StrCat(Counted(added.sightings, "sighting"), " of ", Counted(added.bugs, "bug"),
                           ", ", added.new_bugs, " of them new"),
        "."));
  }
  if (!added.before.empty()) {
    console.Print(
        absl::StrCat("It is older than build ", added.before, ", and was put before it",
                     options.after.empty() ? " by its number; --after overrules that." : "."));
  }
  if (added.runs_there_already > 0)
    console.Print(absl::StrCat("Build ", options.build, " had ",
                               Counted(added.runs_there_already, "run"), " of these already."));
  return ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> Run(const HistoryReportCommand& command, Console& console) {
  constexpr int kMostPrinted = 20;
  GW_ASSIGN_OR_RETURN(const History history,
                      WriteSite(command.store, command.output, console.progress()));
  int printed = 0;
  for (const Bug& bug : history.bugs) {
    if (history.IsNews(bug) && printed++ < kMostPrinted)
      console.Print(absl::StrFormat("%-5s  bug %-4d  %s", StatusName(bug.course.status), bug.id,
                                    Headline(bug)));
  }
  console.Print(absl::StrCat("Build ", history.builds.back().name, ": ", history.Verdict()));
  console.Print("Report: " + (command.output / "index.html").string());
  return ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> Run(const HistoryCheckCommand& command, Console& console) {
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Database> store,
                      OpenStore(command.store, StoreAccess::kRead, console.progress()));
  GW_ASSIGN_OR_RETURN(const BugCheck check, CheckForBug(*store, command.bug, command.folders));
  const auto say = [&](const char* verdict, ExitStatus status) {
    console.Print(absl::StrCat("Bug ", command.bug, verdict, check.reason));
    return status;
  };
  if (check.presence == Presence::kSeen) return say(" is there: ", ExitStatus::kBugsFound);
  if (check.presence == Presence::kAbsent) return say(" is not there: ", ExitStatus::kSuccess);
  return say(" was not looked for: ", ExitStatus::kCannotTell);
}

absl::StatusOr<ExitStatus> Run(const HistoryEditCommand& command, Console& console) {
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Database> store,
                      OpenStore(command.store, StoreAccess::kWrite, console.progress()));
  GW_ASSIGN_OR_RETURN(const std::string told, EditHistory(command, *store));
  GW_RETURN_IF_ERROR(Commit(*store));
  if (command.action == HistoryEditCommand::Action::kPrune) GW_RETURN_IF_ERROR(Compact(*store));
  console.Print(told);
  return ExitStatus::kSuccess;
}

}  // namespace glitchwatch
