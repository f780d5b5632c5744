#include "cli/explore_command.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/text/text.h"

namespace glitchwatch {
namespace {

void PrintExplored(const Explored& explored, Console& console) {
  if (explored.routes.empty()) return;
  console.Print(absl::StrFormat("Found %s in %.0f seconds of play: %s",
                                Counted(explored.coverage.places(), "place"),
                                explored.coverage.seconds, explored.coverage_picture.string()));
  if (!explored.working_controls.empty())
    console.Print("Most was found with: " + absl::StrJoin(explored.working_controls, ", "));
  console.Print(absl::StrCat("Kept ", Counted(std::ssize(explored.routes), "route"), ": ",
                             explored.suite.string()));
  for (const ShortestReplay& shortest : explored.shortest) {
    console.Print(absl::StrFormat("Shown again in %.1f seconds, %s: %s", shortest.seconds,
                                  shortest.look, shortest.replay.string()));
  }
}

}  // namespace

absl::StatusOr<ExitStatus> Run(const ExploreCommand& command, Console& console) {
  Scanning scanning = command.scanning;
  scanning.jobs = 1;
  if (scanning.compute.threads == 0) scanning.compute.threads = 1;  // The game needs the others.
  const auto explore = [&](const ScanOptions& scan,
                           const StreamOpener& opener) -> absl::StatusOr<Summary> {
    ExploreOptions options = command.options;
    options.scan = scan;
    options.open_stream = opener;
    GW_ASSIGN_OR_RETURN(Explored explored, Explore(options, console.progress()));
    PrintExplored(explored, console);
    return std::move(explored.summary);
  };
  return scanning.Run(explore, 1, console);
}

}  // namespace glitchwatch
