#include "cli/baseline/approve_command.h"

#include <pwd.h>
#include <unistd.h>

#include "base/status.h"
#include "base/text/text.h"
#include "results/approvals/store/upkeep.h"

namespace glitchwatch {

namespace {

absl::StatusOr<ExitStatus> Undo(ApproveOptions options, Console& console) {
  if (!options.results.empty()) options.tests.push_back(options.results);
  GW_ASSIGN_OR_RETURN(const std::vector<std::string> done,
                      UndoApproval(options.folder, options.tests));
  for (const std::string& line : done) console.Print(line);
  return ExitStatus::kSuccess;
}

}  // namespace

absl::StatusOr<ExitStatus> Run(const ApproveCommand& command, Console& console) {
  ApproveOptions options = command.options;
  if (command.undo) return Undo(options, console);
  if (command.prune_days.has_value()) {
    GW_ASSIGN_OR_RETURN(const int64_t deleted, PruneBaselines(options.folder, *command.prune_days));
    console.Print(absl::StrCat("Deleted ", Counted(deleted, "replaced run"), "."));
    return ExitStatus::kSuccess;
  }
  if (options.results.empty())
    return absl::InvalidArgumentError("give the folder of results to approve from; see --help");
  if (const passwd* user = getpwuid(getuid()); options.by.empty() && user != nullptr)
    options.by = user->pw_name;
  GW_ASSIGN_OR_RETURN(const Approved approved, Approve(options, console.progress()));
  for (const std::string& line : approved.done) console.Print(line);
  for (const std::string& line : approved.passed_over) console.Error("not approved: " + line);
  console.Print(absl::StrCat(
      Counted(std::ssize(approved.done), "test"), " written to ", options.folder.string(),
      approved.unchanged > 0 ? absl::StrCat(", and ", approved.unchanged, " unchanged.") : "."));
  if (!approved.done.empty()) console.Print("approve --undo takes this back.");
  GW_RETURN_IF_ERROR(approved.status);
  return approved.passed_over.empty() ? ExitStatus::kSuccess : ExitStatus::kError;
}

}  // namespace glitchwatch
