#include "training/learning.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "models/networks/colour/colour_description.h"
#include "training/calibrate.h"
#include "training/colour/colour_course.h"
#include "training/colour/real_faults.h"
#include "training/footage/sampler.h"
#include "training/loop/schedule.h"
#include "training/loop/trainer.h"

namespace glitchwatch {
namespace {

constexpr const char* kHardWindowsArray = "hard.windows";
constexpr int kPaperEpochs = 3;
// The most of the time that is left for calibration.
constexpr double kMostCalibrationShare = 0.4;
// At the full learning rate, minutes of adapting overwrite most of what the old footage taught.
constexpr double kAdaptingPace = 0.05;
// What making one and learning from it costs.
constexpr double kStepsInAHeadLesson = 0.06;

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// A checkpoint from before models saw colour has taught only the ConvLSTM. Its weights are a good
// start, but the colour network needs every step.
void RestartIfColourBlind(const Model& model, const Progress& progress, Checkpoint& checkpoint) {
  const auto of_colour = [](const auto& array) { return array.first.starts_with("colour."); };
  if (model.appearance == nullptr || checkpoint.steps == 0 ||
      std::ranges::any_of(checkpoint.state, of_colour))
    return;
  progress.note(
      "That checkpoint has no colour network. Its weights are kept, and the steps begin again.");
  checkpoint.steps = 0;
  checkpoint.seconds = 0;
}

class Learning {
 public:
  Learning(const TrainingSetup& setup, const Footage& footage, Checkpoint checkpoint, Model& model)
      : options_(setup.options),
        compute_(setup.compute),
        progress_(setup.progress),
        footage_(footage),
        sampler_(model.spec, footage.training, options_.seed, options_.omissions),
        model_(model),
        checkpoint_(std::move(checkpoint)),
        steps_(options_.steps) {
    RestartIfColourBlind(model, progress_, checkpoint_);
    if (checkpoint_.state.empty()) checkpoint_.state = model_.weights;
    if (checkpoint_.state.contains(kHardWindowsArray))
      sampler_.hard_cases().Import(checkpoint_.state.at(kHardWindowsArray));
    if (model_.spec.architecture_info().trains_as_published && !steps_.has_value())
      steps_ = kPaperEpochs * sampler_.StepsPerEpoch();
  }

  absl::Status Run(std::unique_ptr<Teacher> teacher, std::optional<double> seconds) {
    const Stopwatch stopwatch;
    if (!options_.faults.empty()) {
      GW_ASSIGN_OR_RETURN(real_faults_, RealFaults::Read(options_.faults, *model_.appearance,
                                                         options_.seed, progress_));
    }
    if (teacher != nullptr) {
      auto course = ColourCourse::Prepare(*model_.appearance, *teacher, footage_, checkpoint_.state,
                                          {options_.seed, steps_, seconds}, compute_, progress_);
      if (absl::IsCancelled(course.status())) {
        GW_RETURN_IF_ERROR(SaveCheckpoint(checkpoint_, CheckpointPath(options_.output)));
        return StoppedAt(checkpoint_.steps, options_);
      }
      GW_ASSIGN_OR_RETURN(course_, std::move(course));
      teacher.reset();
    }
    GW_ASSIGN_OR_RETURN(trainer_,
                        Trainer::Create(model_.spec, compute_, options_.seed, checkpoint_.state,
                                        model_.appearance.get(), real_faults_.has_value()));
    double later = 0;
    if (seconds.has_value()) {
      GW_ASSIGN_OR_RETURN(later, EstimateCalibrationSeconds());
      later = std::min(later, kMostCalibrationShare * *seconds);
      *seconds -= later + (options_.minutes.has_value() ? stopwatch.Seconds() : 0);
      const double heads =
          course_ != nullptr
              ? kStepsInAHeadLesson * static_cast<double>(HeadLessonsForAStep(options_))
              : 0;
      later += *seconds * heads / (1 + heads);
      *seconds /= 1 + heads;
    }
    Schedule schedule(
        {.steps = steps_,
         .seconds = seconds,
         .deadline = options_.minutes.has_value(),
         .fewest_steps = FewestSteps(),
         .cores = compute_.cuda_device.has_value() ? 0 : std::min(compute_.threads, kShards)},
        checkpoint_.steps, checkpoint_.seconds);
    GW_RETURN_IF_ERROR(TakeSteps(schedule, later));
    const absl::Status enough = schedule.CheckEnough();
    // The next run would otherwise be out of time from its start.
    if (schedule.IsOver() && absl::IsDeadlineExceeded(enough)) checkpoint_.seconds = 0;
    GW_RETURN_IF_ERROR(Save());
    if (!schedule.IsOver()) return StoppedAt(checkpoint_.steps, options_);
    if (!enough.ok()) {
      return {
          enough.code(),
          absl::StrCat(
              enough.message(), ", so no model was written. Run the command again to go on from ",
              CheckpointPath(options_.output).string(), ", or leave --minutes out",
              options_.steps.has_value() ? "" : "; for a quick trial, give --steps instead")};
    }
    model_.training = {options_.seed, checkpoint_.steps, CountFrames(footage_.training),
                       model_.training.preset};
    return TakeWeights();
  }

 private:
  // An adapted model has been trained before, and the paper's network is only for comparison.
  int64_t FewestSteps() const {
    const bool afresh =
        options_.from.empty() && !model_.spec.architecture_info().trains_as_published;
    return options_.steps.value_or(afresh ? kFewestSteps : 1);
  }

  absl::Status TakeWeights() {
    // A model that is adapted with no faults keeps the spotter that it had.
    std::erase_if(model_.weights,
                  [](const auto& array) { return !array.first.starts_with(kSpotterPrefix); });
    GW_ASSIGN_OR_RETURN(Arrays learned, trainer_->Weights());
    learned.merge(model_.weights);
    model_.weights = std::move(learned);
    if (course_ != nullptr) course_->AddToWeights(model_.weights);
    return absl::OkStatus();
  }

  // From one clip. The paper's network is too slow for even that, and gets the most it may.
  absl::StatusOr<double> EstimateCalibrationSeconds() {
    if (model_.spec.architecture_info().trains_as_published) return HUGE_VAL;
    const std::span<const Clip> sample = std::span(footage_.held_out).first(1);
    const Stopwatch stopwatch;
    GW_RETURN_IF_ERROR(TakeWeights());
    GW_RETURN_IF_ERROR(MeasureSignals(model_, compute_, sample, std::nullopt, {}).status());
    // Memorising and scoring in colour take longer again.
    return stopwatch.Seconds() * (course_ != nullptr ? 12 : 1.2) *
           static_cast<double>(CountFrames(footage_.held_out) + CountFrames(footage_.training)) /
           static_cast<double>(CountFrames(sample));
  }

  // Until the schedule is over or a stop is requested. `later` is only for the time left.
  absl::Status TakeSteps(Schedule& schedule, double later) {
    Stopwatch since_saved;
    std::optional<double> loss;
    while (!schedule.IsOver() && !progress_.StopRequested()) {
      const Stopwatch stopwatch;
      const double cpu_before = CpuSeconds();
      const int64_t step = checkpoint_.steps;
      const auto examples = [&](int shard) { return sampler_.Draw(step, shard); };
      const auto colour = [&](int shard) { return course_->lessons().Draw(step, shard); };
      const auto real = [&](int shard) {
        return real_faults_->Draw(course_->lessons(), step, shard);
      };
      const double pace = options_.from.empty() ? 1 : kAdaptingPace;
      GW_ASSIGN_OR_RETURN(const Trainer::Outcome outcome,
                          trainer_->Step(examples, step, schedule.ShareDone(), pace, colour, real));
      sampler_.hard_cases().Note(outcome.motion_alarms);
      if (course_ != nullptr) course_->lessons().hard_cases().Note(outcome.colour_alarms);
      ++checkpoint_.steps;
      schedule.NoteStep(stopwatch.Seconds(), CpuSeconds() - cpu_before);
      checkpoint_.seconds = schedule.work_seconds();
      loss = std::lerp(loss.value_or(outcome.loss), outcome.loss, 0.02);
      progress_.update({absl::StrFormat("Training: step %d, loss %.4f", checkpoint_.steps, *loss),
                        schedule.SecondsLeft() + later});
      if (since_saved.Seconds() >= options_.checkpoint_seconds) {
        GW_RETURN_IF_ERROR(Save());
        since_saved = {};
      }
    }
    return absl::OkStatus();
  }

  absl::Status Save() {
    GW_ASSIGN_OR_RETURN(checkpoint_.state, trainer_->State());
    checkpoint_.state[kHardWindowsArray] = sampler_.hard_cases().Export();
    if (course_ != nullptr) course_->AddToState(checkpoint_.state);
    return SaveCheckpoint(checkpoint_, CheckpointPath(options_.output));
  }

  const TrainOptions& options_;
  const Compute& compute_;
  const Progress& progress_;
  const Footage& footage_;
  Sampler sampler_;
  Model& model_;
  Checkpoint checkpoint_;
  std::optional<int64_t> steps_;
  std::unique_ptr<Trainer> trainer_;
  std::unique_ptr<ColourCourse> course_;  // Null unless the model has an Appearance.
  std::optional<RealFaults> real_faults_;
};

}  // namespace

absl::Status StoppedAt(int64_t step, const TrainOptions& options) {
  return absl::CancelledError(
      absl::StrFormat("stopped at step %d, which is saved in %s; run the same command to go on",
                      step, CheckpointPath(options.output).string()));
}

absl::Status LearnWeights(const TrainingSetup& setup, const Footage& footage,
                          std::unique_ptr<Teacher> teacher, Checkpoint checkpoint,
                          std::optional<double> seconds, Model& model) {
  return Learning(setup, footage, std::move(checkpoint), model).Run(std::move(teacher), seconds);
}

}  // namespace glitchwatch
