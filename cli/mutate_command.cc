#include "cli/mutate_command.h"

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/text/text.h"

namespace glitchwatch {

absl::StatusOr<ExitStatus> Run(const MutateCommand& command, Console& console) {
  const MutateOptions& options = command.options;
  GW_ASSIGN_OR_RETURN(const Mutated mutated, Mutate(options, console.progress()));
  int clips = 0;
  for (const auto& [kind, count] : mutated.clips) clips += count;
  console.Print(absl::StrFormat("Made %s to learn from and %s to test on, in %.0f seconds of play.",
                                Counted(mutated.stills, "fault"), Counted(clips, "clip"),
                                mutated.seconds));
  if (mutated.skipped > 0)
    console.Print("Skipped " + Counted(mutated.skipped, "mutation") +
                  " that crashed or hung the game.");
  console.Print("Next: glitchwatch train CLEAN --faults " + options.output.string() +
                " -o game.gwm");
  return ExitStatus::kSuccess;
}

}  // namespace glitchwatch
