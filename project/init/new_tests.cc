#include "project/init/new_tests.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "project/folder/git.h"
#include "results/approvals/baselines.h"
#include "results/approvals/store/approve.h"
#include "results/approvals/store/upkeep.h"
#include "results/report/judged/judged.h"
#include "results/report/wording.h"

namespace glitchwatch {
namespace {

// A test that has failed must pass this often in a row, and has this many plays to do it in.
constexpr int kPassesAfterAFailure = 2;
constexpr int kMostSettlingPlays = 6;
// What a rule finds in the build as it is becomes a known bug of this name.
constexpr const char* kTicketOfTheFirstBuild = "there-at-init";

// A line for each test that this `init` has taken on.
std::filesystem::path ListOfNewTests(const Project& project) {
  return project.folder.work() / "new_tests.txt";
}

std::set<std::string> ReadNewTests(const Project& project) {
  return absl::StrSplit(ReadFile(ListOfNewTests(project), UINT64_MAX).value_or(""), '\n',
                        absl::SkipEmpty());
}

absl::StatusOr<Summary> JudgeForInit(const Project& project, const ProjectTests& tests,
                                     const std::set<std::string>& names, const Progress& progress) {
  ProjectTests::Round round = {{names.begin(), names.end()}, project.folder.work() / "played"};
  GW_ASSIGN_OR_RETURN(round.policy, project.LoadPolicy());
  GW_RETURN_IF_ERROR(RemoveWhole(round.output));
  absl::StatusOr<Summary> summary = tests.Judge(round, progress);
  return progress.StopRequested() ? absl::CancelledError("stopped") : summary;
}

absl::Status ApproveForInit(const Project& project, std::vector<std::string> names, bool add,
                            const Progress& progress) {
  if (names.empty()) return absl::OkStatus();
  GW_ASSIGN_OR_RETURN(const Approved approved, Approve({.results = project.folder.work() / "played",
                                                        .tests = std::move(names),
                                                        .folder = project.folder.baselines(),
                                                        .add = add,
                                                        .by = UserName(project.folder)},
                                                       progress));
  return approved.status;
}

// It played another way than its replay or its baseline, and nothing worse.
bool HasOnlyStrayed(const InputSummary& input) {
  return input.status.ok() &&
         std::ranges::count(input.events, kDriftInspector, &Event::inspector) > 0 &&
         std::ranges::none_of(input.events, [](const Event& event) {
           return event.inspector != kDriftInspector &&
                  std::ranges::count(kRunInspectors, event.inspector) > 0;
         });
}

// Why no run like this one can be approved. Empty if it can.
std::string WhyUnsteady(const InputSummary& input) {
  if (!input.status.ok()) return absl::StrCat("could not be judged (", input.status.message(), ")");
  for (const Gap& gap : GapsOf(input)) {
    const bool lacks_only_a_judge =
        gap.cause == Gap::Cause::kNoBaseline || gap.cause == Gap::Cause::kUnfit;
    if ((gap.BarsAPass() && !lacks_only_a_judge) || gap.cause == Gap::Cause::kOtherPlay)
      return gap.what;
  }
  return "";
}

// Whether one more approved run would take in what it shows.
bool IsNoise(const KeptEvent& event) {
  return event.inspector == kBaselineInspector || event.inspector == kLogInspector;
}

absl::Status FileAsKnown(const Project& project, const InputSummary& input, NewTests& outcome) {
  Decision decision = {.text = kTicketOfTheFirstBuild,
                       .about = "What " + input.test_name + " showed from the start",
                       .made = {"glitchwatch init", StoredTime(absl::Now())}};
  for (const KeptEvent& event : input.events) {
    if (!event.fails) continue;
    decision.Add(input, event);
    outcome.findings.push_back(absl::StrCat(input.test_name, ", ", Describe(event)));
  }
  return SaveDecision(project.folder.decisions(), decision);
}

struct Settling {
  int passes_needed = 1;
  bool noisy = false;
  bool loose = false;
  double seconds = 0;
  std::string last_failure;
};

}  // namespace

absl::Status ApproveNewTests(const Project& project, const Progress& progress) {
  GW_ASSIGN_OR_RETURN(const ProjectTests tests, ProjectTests::Load(project, progress));
  const Subject& subject = project.settings.subject;
  const std::array folder = {project.folder.baselines()};
  GW_ASSIGN_OR_RETURN(const Baselines baselines,
                      Baselines::Open(folder, !subject.screenshots.empty(), 0));
  std::set<std::string> lacking;
  for (const std::string& test : tests.names()) {
    GW_ASSIGN_OR_RETURN(const Baseline baseline, baselines.Of(test, !subject.IsGame(), {}));
    if (baseline.runs.files.empty()) lacking.insert(test);
  }
  if (lacking.empty()) return absl::OkStatus();
  std::set<std::string> taken_on = ReadNewTests(project);
  taken_on.insert(lacking.begin(), lacking.end());
  GW_RETURN_IF_ERROR(WriteFileAtomically(ListOfNewTests(project), absl::StrJoin(taken_on, "\n")));
  GW_ASSIGN_OR_RETURN(const Summary summary, JudgeForInit(project, tests, lacking, progress));
  // With no frame at all, it is the command or the folder that is wrong.
  if (summary.CountFrames() == 0) GW_RETURN_IF_ERROR(summary.inputs.front().status);
  std::vector<std::string> fit;
  for (const InputSummary& input : summary.inputs) {
    if (input.baseline.has_value() && WhyUnsteady(input).empty()) fit.push_back(input.test_name);
  }
  return ApproveForInit(project, std::move(fit), /*add=*/false, progress);
}

absl::StatusOr<NewTests> SettleNewTests(const Project& project, const Progress& progress) {
  GW_ASSIGN_OR_RETURN(const ProjectTests tests, ProjectTests::Load(project, progress));
  std::set<std::string> waiting = ReadNewTests(project);
  std::erase_if(waiting, [&tests](const std::string& test) { return tests.Find(test) == nullptr; });
  std::map<std::string, Settling> states;
  NewTests outcome;
  for (int play = 0; play < kMostSettlingPlays && !waiting.empty(); ++play) {
    GW_ASSIGN_OR_RETURN(const Summary summary, JudgeForInit(project, tests, waiting, progress));
    std::vector<std::string> to_add;
    for (const std::string& test : waiting) --states[test].passes_needed;
    for (const InputSummary& input : summary.inputs) {
      const std::string& test = *tests.Find(input.test_name);  // Of a shot, its game's.
      Settling& state = states[test];
      state.seconds = std::max(state.seconds, input.end_time - input.start_time);
      state.loose |= input.baseline.value_or(BaselineUse()).loose;
      const Judgement judgement = JudgementOf(input);
      if (judgement == Judgement::kPassed || judgement == Judgement::kSkipped) continue;
      std::string why = WhyUnsteady(input);
      if (why.empty() && input.baseline.has_value() && input.baseline->runs.empty())
        why = "did not play to its end the first time";
      if (!why.empty() || judgement == Judgement::kNotJudged) {
        outcome.unsteady[test] = why.empty() ? "was not judged in full" : why;
        if (HasOnlyStrayed(input)) outcome.strayed.insert(test);
        continue;
      }
      state.passes_needed = project.settings.subject.IsGame() ? kPassesAfterAFailure : 1;
      state.last_failure = Describe(*std::ranges::find_if(input.events, &KeptEvent::fails));
      if (std::ranges::any_of(input.events, IsNoise)) {
        state.noisy = true;
        to_add.push_back(input.test_name);
      } else {
        GW_RETURN_IF_ERROR(FileAsKnown(project, input, outcome));
      }
    }
    GW_RETURN_IF_ERROR(ApproveForInit(project, std::move(to_add), /*add=*/true, progress));
    std::erase_if(waiting, [&](const std::string& test) {
      return states[test].passes_needed <= 0 || outcome.unsteady.contains(test);
    });
  }
  for (const std::string& test : waiting)
    outcome.unsteady[test] = "differs each time, last at " + states[test].last_failure;
  outcome.strayed.merge(waiting);
  outcome.none_is_steady = outcome.unsteady.size() == tests.names().size();
  for (const auto& [test, state] : states) {
    if (outcome.unsteady.contains(test)) {
      GW_RETURN_IF_ERROR(ForgetTest(project.folder.baselines(), test));
      continue;
    }
    ++(state.noisy ? outcome.noisy : (state.loose ? outcome.loose : outcome.exact));
    outcome.seconds += state.seconds;
  }
  return outcome;
}

}  // namespace glitchwatch
