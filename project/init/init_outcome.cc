#include "project/init/init_outcome.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/text/text.h"

namespace glitchwatch {
namespace {

void AddCoverage(const InitOutcome& outcome, std::vector<std::string>& lines) {
  const NewTests& fresh = outcome.new_tests;
  lines.push_back(
      absl::StrCat(outcome.folder.path.string(), "/ has ", Counted(outcome.tests, "test"), "."));
  if (!outcome.explored.empty()) lines.push_back(outcome.explored);
  if (outcome.settings.subject.IsGame() && fresh.seconds > 0) {
    std::vector<std::string> kinds;
    for (const auto& [count, words] :
         {std::pair(fresh.exact, " exact"), std::pair(fresh.loose, " loose"),
          std::pair(fresh.noisy, " with noise that was learned")}) {
      if (count > 0) kinds.push_back(absl::StrCat(count, words));
    }
    lines.push_back(absl::StrFormat("Approved %.0f seconds of play. Tests as they repeat: %s.",
                                    fresh.seconds, absl::StrJoin(kinds, ", ")));
  }
  for (const auto& [test, why] : outcome.set_aside) {
    lines.push_back(absl::StrCat("Set aside in ", outcome.folder.set_aside().string(), ": ", test,
                                 ", which ", why, "."));
  }
  for (const auto& [test, why] : fresh.unsteady)
    lines.push_back(absl::StrCat("Has no baseline: ", test, ", which ", why, "."));
  for (const std::string& finding : fresh.findings)
    lines.push_back("Found in this build, and filed as known: " + finding);
}

void AddCatches(const InitOutcome& outcome, std::vector<std::string>& lines) {
  const ProjectSettings& settings = outcome.settings;
  if (outcome.became_free_play) {
    lines.emplace_back(
        "The game never plays the same way twice, so nothing was approved. Fix its seed and its "
        "clock, set compare = true, and run init again to catch far more.");
  }
  if (settings.compare) {
    lines.push_back(absl::StrCat("A check fails on whatever looks different from what was approved",
                                 settings.subject.IsGame()
                                     ? ", on a crash or a hang, and on a new error in the log."
                                     : "."));
  } else {
    lines.emplace_back("A check fails on what the model or the rules take for a fault.");
  }
  InitOutcome::Catch all;
  std::vector<std::string> kinds;
  for (const auto& [kind, one] : outcome.catches) {
    all = {all.caught + one.caught, all.tried + one.tried};
    kinds.push_back(
        absl::StrCat(absl::StrReplaceAll(kind, {{"_", " "}}), " ", one.caught, " of ", one.tried));
  }
  if (all.tried > 0) {
    lines.push_back(absl::StrCat("Of ", Counted(all.tried, "fault"),
                                 " put into the game, it caught ", all.caught, ": ",
                                 absl::StrJoin(kinds, ", "), "."));
  }
  if (!outcome.no_faults.empty())
    lines.push_back("How much it catches was not measured: " + outcome.no_faults + ".");
  if (!outcome.no_model.empty()) {
    lines.push_back("No model was trained: " + outcome.no_model + ".");
    lines.emplace_back(
        "The tests work without one, as long as they play as they were approved. To train one, "
        "run glitchwatch init again.");
  }
  if (settings.subject.IsGame())
    lines.emplace_back(
        "It does not see what no test shows, and frame times only if the settings say so.");
}

}  // namespace

std::vector<std::string> InitOutcome::Lines() const {
  std::vector<std::string> lines;
  AddCoverage(*this, lines);
  if (tests > 0) AddCatches(*this, lines);
  lines.push_back(IsReady()
                      ? "Commit " + folder.path.string() + "/, and then run: glitchwatch check"
                      : "No check can pass yet. Put that right, and run init again.");
  return lines;
}

}  // namespace glitchwatch
