#include "cli/project_commands.h"

#include "absl/time/clock.h"
#include "base/status.h"
#include "cli/scan_commands.h"
#include "project/init/init.h"
#include "project/review/review.h"

namespace glitchwatch {

absl::StatusOr<ExitStatus> Run(const InitOptions& options, Console& console) {
  GW_ASSIGN_OR_RETURN(const InitOutcome outcome, Init(options, console.progress()));
  for (const std::string& line : outcome.Lines()) console.Print(line);
  return outcome.IsReady() ? ExitStatus::kSuccess : ExitStatus::kError;
}

absl::StatusOr<ExitStatus> Run(const CheckOptions& options, Console& console) {
  GW_ASSIGN_OR_RETURN(const Project project, Project::Find());
  GW_ASSIGN_OR_RETURN(const Summary summary, Check(project, options, console.progress()));
  const ExitStatus status = PrintVerdict(summary, options.OutputFor(project), "", console);
  if (status != ExitStatus::kSuccess && options.output.empty())
    console.Print("To look and decide: glitchwatch review");
  return status;
}

absl::StatusOr<ExitStatus> Run(const ReviewCommand& command, Console& console) {
  GW_ASSIGN_OR_RETURN(const Project project, Project::Find());
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Review> review,
                      Review::Start(project.folder, command.options));
  console.Note("Whoever has this link can decide. Ctrl-C ends it.");
  console.Print("Review: " + review->link());
  while (!console.progress().StopRequested()) absl::SleepFor(absl::Milliseconds(100));
  return ExitStatus::kSuccess;
}

}  // namespace glitchwatch
