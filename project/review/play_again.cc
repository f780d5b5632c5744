#include "project/review/play_again.h"

#include <algorithm>

#include "base/files/edit_lock.h"
#include "base/status.h"
#include "project/check/check.h"
#include "results/report/judged/judged.h"
#include "results/report/judged/verdict.h"
#include "results/report/triage/causes.h"

namespace glitchwatch {

absl::StatusOr<std::string> PlayAgain(const Board& board, const Card& card,
                                      const Progress& progress) {
  const ProjectFolder& folder = board.project.folder;
  const std::string& test = card.input->test_name;
  CheckOptions options = {.tags = card.input->tags,
                          .tests = {test},
                          .output = folder.results() / "again",
                          .plays_twice = false};
  for (const char* name : {"build", "commit", "branch"}) options.tags.erase(name);
  // Two runs of a game at once may share its files.
  GW_ASSIGN_OR_RETURN(const EditLock lock, EditLock::Take({folder.latest()}));
  GW_RETURN_IF_ERROR(RemoveWhole(options.output));
  GW_ASSIGN_OR_RETURN(const Summary summary, Check(board.project, options, progress));
  const std::string start = absl::StrCat("Played ", test, " again");
  const auto input = std::ranges::find(summary.inputs, test, &InputSummary::test_name);
  if (card.bug == 0 || input == summary.inputs.end()) return start + ". " + Verdict(summary);
  for (const KeptEvent& event : input->events) {
    if (std::ranges::any_of(card.sightings, [&](const Summary::Listed& one) {
          return CauseDistance(TraceOf(*one.input, *one.event), TraceOf(*input, event), true) < 1;
        }))
      return start + ": the bug is still there.";
  }
  if (JudgementOf(*input) == Judgement::kPassed) return start + ": it passes.";
  return absl::StrCat(start, ": this bug was not seen. ", Verdict(summary));
}

}  // namespace glitchwatch
