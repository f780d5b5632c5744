#include "project/init/init.h"

#include <algorithm>
#include <functional>

#include "absl/strings/str_join.h"
#include "base/files/edit_lock.h"
#include "base/status.h"
#include "base/text/text.h"
#include "project/init/breaking.h"
#include "project/init/exploring.h"
#include "project/init/new_tests.h"
#include "project/init/start_folder.h"
#include "project/init/timetable.h"
#include "project/init/unsteady_tests.h"
#include "results/approvals/store/approval.h"
#include "training/teacher/teacher.h"
#include "training/train.h"

namespace glitchwatch {
namespace {

// How the minutes are shared among the steps that a project needs. What exploring finds is played
// once to approve it, and once or more to settle it, each time with the judges beside it.
struct StepWeights {
  double exploring = 3;
  double approving = 2;
  double breaking = 3;
  double training = 7;
  double settling = 4;
  double counting = 1;
};

class Initialiser {
 public:
  Initialiser(Project project, const InitOptions& options, const Progress& progress)
      : project_(std::move(project)), options_(options), progress_(progress) {}

  absl::StatusOr<InitOutcome> Run() {
    Plan();
    Timetable timetable(steps_, 60 * options_.minutes, progress_);
    for (const Work& work : works_) GW_RETURN_IF_ERROR(work(timetable.Next()));
    GW_ASSIGN_OR_RETURN(const ProjectTests tests, ProjectTests::Load(project_, progress_));
    outcome_.tests = std::ssize(tests.names());
    outcome_.folder = folder();
    outcome_.settings = project_.settings;
    outcome_.explored = ExploredWords(folder());
    GW_RETURN_IF_ERROR(RemoveWhole(folder().work()));
    return outcome_;
  }

 private:
  using Begun = Timetable::Begun;
  using Work = std::function<absl::Status(const Begun&)>;

  // Only the steps for what the folder lacks.
  void Plan() {
    const auto plan = [this](bool needed, Timetable::Step step, Work work) {
      if (!needed) return;
      steps_.push_back(std::move(step));
      works_.push_back(std::move(work));
    };
    const StepWeights weights;
    const bool has_game = !subject().command.empty();
    const bool compares = project_.settings.compare;
    const bool trains = subject().screenshots.empty() && !IsThere(folder().model());
    const bool lacks_play = ReplaysOf(folder()).empty() || (trains && !compares);
    const bool has_faults = !FaultsToLearn(folder()).empty();
    plan(has_game && lacks_play && ExploredFootage(folder()).empty(),
         {"exploring the game", weights.exploring, true},
         [this](const Begun& step) { return ExploreProject(project_, step); });
    plan(compares, {"approving the tests that have no baseline", weights.approving},
         [this](const Begun& step) { return ApproveNewTests(project_, step.progress); });
    plan(has_game && trains && !has_faults,
         {"breaking the game on purpose", weights.breaking, true},
         [this](const Begun& step) { return BreakProject(project_, step); });
    plan(trains, {"training a model", weights.training, true},
         [this](const Begun& step) { return TrainModel(step); });
    plan(compares, {"judging the new tests again, to learn how exact they are", weights.settling},
         [this](const Begun& step) { return Settle(step); });
    plan(has_game && (trains || has_faults),
         {"counting the faults that it catches", weights.counting},
         [this](const Begun& step) { return CountCatches(project_, step.progress, outcome_); });
  }

  const ProjectFolder& folder() const { return project_.folder; }
  const Subject& subject() const { return project_.settings.subject; }

  absl::StatusOr<std::vector<std::filesystem::path>> CleanFootage() const {
    if (!subject().recordings.empty()) return std::vector{folder().FromRoot(subject().recordings)};
    if (!ExploredFootage(folder()).empty()) return std::vector{ExploredFootage(folder())};
    GW_ASSIGN_OR_RETURN(const std::vector<Approval> approvals, LoadApprovals(folder().baselines()));
    std::vector<std::filesystem::path> footage;
    for (const Approval& approval : approvals) {
      if (!approval.still && !approval.runs.empty())
        footage.push_back(approval.path.parent_path() / approval.runs.front().file);
    }
    return footage;
  }

  Preset ChoosePreset(const Progress& progress) const {
    if (!options_.preset.needs_backbone) return options_.preset;
    const absl::Status had = LoadBackbone({}, Compute(), progress).status();
    if (had.ok() || progress.StopRequested()) return options_.preset;
    progress.note(absl::StrCat("The backbone could not be had (", had.message(),
                               "), so the model is of the fast preset."));
    return kFastPreset;
  }

  // Approved runs are enough for a suite, so only free play cannot do without a model.
  absl::Status TrainModel(const Begun& step) {
    TrainOptions training = {.output = folder().model(),
                             .config = project_.config,
                             .preset = ChoosePreset(step.progress),
                             .minutes = step.seconds / 60};
    GW_ASSIGN_OR_RETURN(training.inputs, CleanFootage());
    if (!FaultsToLearn(folder()).empty()) training.faults = {FaultsToLearn(folder())};
    GW_ASSIGN_OR_RETURN(Policy policy, project_.LoadPolicy());
    training.known = std::move(policy.known);
    absl::Status trained = Train(training, step.progress).status();
    if (trained.ok() || progress_.StopRequested() || !project_.settings.compare) return trained;
    // What follows is advice on the options of `train`.
    outcome_.no_model = trained.message().substr(0, trained.message().find(". "));
    return absl::OkStatus();
  }

  absl::Status Settle(const Begun& step) {
    GW_ASSIGN_OR_RETURN(outcome_.new_tests, SettleNewTests(project_, step.progress));
    return DealWithUnsteadyTests(project_, outcome_);
  }

  Project project_;
  const InitOptions& options_;
  const Progress& progress_;
  std::vector<Timetable::Step> steps_;
  std::vector<Work> works_;  // For each step.
  InitOutcome outcome_;
};

}  // namespace

absl::StatusOr<InitOutcome> Init(const InitOptions& options, const Progress& progress) {
  GW_ASSIGN_OR_RETURN(Project project, StartFolder(options, progress));
  GW_ASSIGN_OR_RETURN(const EditLock lock, EditLock::Take({project.folder.work() / "any"}));
  absl::StatusOr<InitOutcome> outcome = Initialiser(std::move(project), options, progress).Run();
  if (!outcome.ok() && progress.StopRequested())
    return absl::CancelledError("stopped; glitchwatch init goes on from here");
  return outcome;
}

}  // namespace glitchwatch
