#include "training/finishing.h"

#include <algorithm>
#include <utility>

#include "base/files/atomic_file.h"
#include "base/status.h"
#include "base/text/text.h"
#include "training/calibrate.h"
#include "training/evidence_calibration.h"
#include "training/footage/accepted_moments.h"
#include "training/heads/comparator_course.h"
#include "training/odd_moments.h"
#include "training/suspects.h"

namespace glitchwatch {
namespace {

absl::Status WriteOddMoments(const TrainOptions& options, const Model& model,
                             const std::array<MeasuredClips, 2>& parts) {
  return WriteFileAtomically(OddMomentsPath(options.output),
                             OddMomentsPage(FindOddMoments(model, parts)));
}

absl::Status SetSuspectsAside(const TrainingSetup& setup, const Model& model, Footage& footage) {
  Model gray = model;
  GW_ASSIGN_OR_RETURN(
      const ClipSignals held_out,
      MeasureSignals(gray, setup.compute, footage.held_out, std::nullopt, setup.progress));
  GW_ASSIGN_OR_RETURN(
      const ClipSignals learned,
      MeasureSignals(gray, setup.compute, footage.training, std::nullopt, setup.progress));
  const std::array<MeasuredClips, 2> parts = {
      {{footage.held_out, held_out}, {footage.training, learned}}};
  gray.calibration = FitCalibration(model.spec, held_out, {}, {}, setup.options.omissions);
  GW_RETURN_IF_ERROR(WriteOddMoments(setup.options, gray, parts));

  const std::vector<Suspect> suspects = FindSuspects(model.spec, parts);
  if (suspects.empty()) return absl::OkStatus();
  CutOut(suspects, model.spec, footage);
  setup.progress.note(
      absl::StrCat("The footage may hold bugs: ", Counted(std::ssize(suspects), "moment"),
                   " stood out, which the model does not take as normal. See ",
                   OddMomentsPath(setup.options.output).string()));
  return absl::OkStatus();
}

void AcceptLines(const NormalLines& normal, const Progress& progress, Allowances& allowances) {
  int64_t added = 0;
  for (const auto& [source, lines] : normal) {
    std::set<std::string>& accepted = allowances.normal_lines[source];
    for (const std::string& line : lines) added += accepted.insert(line).second ? 1 : 0;
  }
  if (added == 0) return;
  progress.note(absl::StrCat("Taking as normal ", Counted(added, "line"),
                             " that the footage logged or showed; see glitchwatch excuses list."));
}

absl::Status CalibrateSignals(const TrainingSetup& setup, const Footage& footage,
                              const ClipSignals& signals, std::span<const Signals> warming_up,
                              Model& model) {
  GW_ASSIGN_OR_RETURN(const ClipSignals blanks,
                      MeasureSignals(model, setup.compute, EndInBlack(model.spec, footage.held_out),
                                     std::nullopt, {}));
  (model.GivesEvidence() ? model.gray_calibration : model.calibration) =
      FitCalibration(model.spec, signals, blanks, warming_up, setup.options.omissions);
  return absl::OkStatus();
}

ComparatorOptions ComparatorOptionsFor(const TrainOptions& options, const Model& model) {
  constexpr int64_t kFewestLessons = 32;
  constexpr int64_t kMostLessons = 8000;
  return {
      options.views,
      std::clamp(model.training.steps * HeadLessonsForAStep(options), kFewestLessons, kMostLessons),
      options.seed, !options.faults.empty()};
}

}  // namespace

absl::Status FinishModel(const TrainingSetup& setup, std::optional<double> seconds,
                         Footage& footage, Model& model) {
  const bool judges_faults = model.spec.architecture_info().judges_faults;
  if (judges_faults) GW_RETURN_IF_ERROR(SetSuspectsAside(setup, model, footage));
  AcceptMoments(footage.rule_moments,
                FramesOfPlay(footage.training, model.spec.Interval(), footage.rule_moments),
                setup.options.config, setup.progress, model.allowances);
  AcceptLines(footage.normal_lines, setup.progress, model.allowances);
  std::vector<Signals> warming_up;
  GW_ASSIGN_OR_RETURN(
      const ClipSignals signals,
      MeasureSignals(model, setup.compute, footage.held_out, judges_faults ? std::nullopt : seconds,
                     setup.progress, &warming_up));
  GW_RETURN_IF_ERROR(CalibrateSignals(setup, footage, signals, warming_up, model));
  if (model.appearance != nullptr) {
    return CompleteComparator(footage, ComparatorOptionsFor(setup.options, model), setup.compute,
                              setup.progress, model);
  }
  if (model.GivesEvidence()) return CompleteDetector(footage, setup.compute, model);
  if (judges_faults) return absl::OkStatus();
  const ClipSignals none;
  return WriteOddMoments(setup.options, model, {{{footage.held_out, signals}, {{}, none}}});
}

}  // namespace glitchwatch
