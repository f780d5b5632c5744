#include "training/train.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/files/atomic_file.h"
#include "base/keys/sha256.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "base/text/text.h"
#include "models/backends/torch/plain_scorer.h"
#include "models/file/model_file.h"
#include "models/networks/colour/colour_description.h"
#include "opencv2/core/utility.hpp"
#include "training/calibrate.h"
#include "training/colour/colour_course.h"
#include "training/footage/footage.h"
#include "training/footage/kept_footage.h"
#include "training/footage/sampler.h"
#include "training/loop/checkpoint.h"
#include "training/loop/trainer.h"
#include "training/odd_moments.h"
#include "training/suspects.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHardWindowsArray = "hard.windows";
constexpr int kPaperEpochs = 3;
constexpr double kLittleFootageSeconds = 240;
// The most of --minutes that goes to reading, and to calibrating.
constexpr double kReadingShare = 0.35;
constexpr double kCalibrationShare = 0.2;
// Left for starting the program and writing the model.
constexpr double kSpareSeconds = 1.5;
// At the full learning rate, minutes of adapting overwrite most of what the old footage taught.
constexpr double kAdaptingPace = 0.05;

std::string Fingerprint(const TrainOptions& options, const Survey& survey, const Model& start) {
  const ModelSpec& spec = start.spec;
  std::string text = absl::StrCat(
      start.training.preset, " ", spec.size.width, " ", spec.size.height, " ", spec.channels, " ",
      spec.window, " ", spec.step, " ", spec.frame_rate, " ", options.seed, " ", start.hash, " ",
      options.known.size(), " ", options.config.screens.size(), " ",
      options.omissions.families.to_string(), options.omissions.reconstruction);
  for (const Config::Skip& skip : options.config.skips)
    absl::StrAppend(&text, "\n", skip.input, " ", skip.from, " ", skip.to);
  for (const fs::path& recording : survey.recordings) {
    std::error_code ignored;  // A folder of images has no size.
    absl::StrAppend(&text, "\n", fs::weakly_canonical(recording, ignored).filename().string(), " ",
                    fs::file_size(recording, ignored));
  }
  return Sha256(text);
}

// Finds out now, not after an hour of training.
absl::Status CheckOutput(const fs::path& output, const Survey& survey) {
  std::error_code ignored;
  for (const fs::path& recording : survey.recordings) {
    if (fs::equivalent(recording, output, ignored)) {
      return About(output.string(), absl::InvalidArgumentError(
                                        "is one of the inputs; name a new file for the model"));
    }
  }
  return PrepareToWrite(output);
}

// One call of Train, from the moment its footage is in memory.
class TrainingRun {
 public:
  TrainingRun(const TrainOptions& options, Model start, const Compute& compute,
              const Footage& footage, Checkpoint checkpoint, const Progress& progress)
      : options_(options),
        compute_(compute),
        footage_(footage),
        progress_(progress),
        sampler_(start.spec, footage.training, options.seed, options.omissions),
        model_(std::move(start)),
        checkpoint_(std::move(checkpoint)),
        steps_(options.steps) {
    if (checkpoint_.steps == 0) checkpoint_.state = model_.weights;
    if (checkpoint_.state.contains(kHardWindowsArray))
      sampler_.hard_cases().Import(checkpoint_.state.at(kHardWindowsArray));
    if (model_.spec.traits().trains_as_published && !steps_.has_value())
      steps_ = kPaperEpochs * sampler_.StepsPerEpoch();
  }

  // `seconds` is what is left of --minutes. A model with an Appearance needs a teacher.
  absl::StatusOr<Model> Finish(std::unique_ptr<Teacher> teacher, std::optional<double> seconds) {
    const Stopwatch stopwatch;
    if (teacher != nullptr) {
      auto course = ColourCourse::Prepare(*model_.appearance, *teacher, footage_, checkpoint_.state,
                                          {options_.seed, steps_, seconds}, compute_, progress_);
      if (absl::IsCancelled(course.status())) {
        GW_RETURN_IF_ERROR(SaveCheckpoint(checkpoint_, CheckpointPath(options_.output)));
        return Stopped();
      }
      GW_ASSIGN_OR_RETURN(course_, std::move(course));
      teacher.reset();
    }
    GW_ASSIGN_OR_RETURN(trainer_, Trainer::Create(model_.spec, compute_, options_.seed,
                                                  checkpoint_.state, model_.appearance.get()));
    const double total_seconds = seconds.value_or(0);
    std::optional<double> learning_seconds;
    double calibration_seconds = 0;
    if (seconds.has_value()) {
      GW_ASSIGN_OR_RETURN(calibration_seconds, EstimateCalibrationSeconds());
      calibration_seconds = std::min(calibration_seconds, kCalibrationShare * *seconds);
      learning_seconds = *seconds - calibration_seconds - stopwatch.Seconds();
    }
    const absl::Status learned = Learn(learning_seconds, calibration_seconds);
    GW_RETURN_IF_ERROR(absl::IsCancelled(learned) ? Save() : learned);
    if (!learned.ok()) return Stopped();
    GW_RETURN_IF_ERROR(Save());

    GW_RETURN_IF_ERROR(TakeWeights());
    if (course_ != nullptr) {
      GW_ASSIGN_OR_RETURN(Appearance appearance,
                          Memorise(model_, footage_, course_->earlier_views(), options_.views,
                                   compute_.ForScoring(model_.calibrated_in_int8), progress_));
      model_.appearance = std::make_shared<Appearance>(std::move(appearance));
    }
    if (seconds.has_value())
      seconds = std::max(*seconds - stopwatch.Seconds(), calibration_seconds / 2);
    std::vector<Signals> warming_up;
    const absl::StatusOr<ClipSignals> signals =
        MeasureSignals(model_, compute_, footage_.held_out, seconds, progress_, &warming_up);
    if (!signals.ok()) return absl::IsCancelled(signals.status()) ? Stopped() : signals.status();
    GW_ASSIGN_OR_RETURN(const ClipSignals blanks,
                        MeasureSignals(model_, compute_, EndInBlack(model_.spec, footage_.held_out),
                                       std::nullopt, {}));
    const std::vector<Moment> suspects = FindSuspects(model_.spec, *signals);
    Calibrate(*signals, suspects, blanks, warming_up);
    model_.training = {options_.seed, checkpoint_.steps, CountFrames(footage_.training),
                       model_.training.preset};
    if (seconds.has_value()) seconds = std::max(0.0, total_seconds - stopwatch.Seconds());
    GW_RETURN_IF_ERROR(ShowOddMoments(*signals, suspects, seconds));

    return std::move(model_);
  }

 private:
  absl::Status TakeWeights() {
    GW_ASSIGN_OR_RETURN(model_.weights, trainer_->Weights());
    if (course_ != nullptr) course_->AddToWeights(model_.weights);
    return absl::OkStatus();
  }

  // The model without its Appearance, for clips that keep too few colour pictures.
  Model GrayModel() const {
    Model gray = model_;
    if (std::exchange(gray.appearance, nullptr) != nullptr)
      gray.calibration = gray.gray_calibration;
    return gray;
  }

  void Calibrate(ClipSignals signals, std::span<const Moment> suspects, const ClipSignals& blanks,
                 std::span<const Signals> warming_up) {
    const auto fit = [&](bool with_colour) {
      return FitCalibration(model_.spec, Without(model_.spec, signals, suspects), blanks,
                            warming_up, options_.omissions, with_colour);
    };
    if (course_ == nullptr) {
      model_.calibration = fit(false);
      return;
    }
    model_.gray_calibration = fit(false);
    // Kept footage has no colour, so the earlier calibration speaks for the earlier levels.
    for (size_t i = 0; i < signals.size(); ++i) {
      if (footage_.held_out[i].colour.empty()) signals[i].clear();
    }
    if (std::ranges::all_of(signals, &std::vector<Signals>::empty)) return;
    model_.calibration = options_.from.empty() ? fit(true) : Lenient(model_.calibration, fit(true));
  }

  // The clips that were learned from get what time is left.
  absl::Status ShowOddMoments(const ClipSignals& held_out, std::span<const Moment> suspects,
                              std::optional<double> seconds) {
    const Model gray = GrayModel();
    ClipSignals learned;
    if (model_.spec.traits().judges_faults) {
      const absl::StatusOr<ClipSignals> measured =
          MeasureSignals(gray, compute_, footage_.training, seconds, progress_);
      GW_RETURN_IF_ERROR(absl::IsCancelled(measured.status()) ? Stopped() : measured.status());
      learned = *measured;
    }
    const fs::path page = OddMomentsPath(options_.output);
    const size_t more = FindSuspects(model_.spec, learned).size();
    if (!suspects.empty() || more > 0) {
      progress_.note(absl::StrCat("The footage may hold bugs: ",
                                  Counted(static_cast<int64_t>(suspects.size() + more), "moment"),
                                  " stood out, and did not count towards the threshold. See ",
                                  page.string()));
    }
    return WriteFileAtomically(
        page, OddMomentsPage(FindOddMoments(
                  gray, {{{footage_.held_out, held_out}, {footage_.training, learned}}})));
  }

  // From one clip. The paper's network is too slow for even that, and gets the most it may.
  absl::StatusOr<double> EstimateCalibrationSeconds() {
    if (model_.spec.traits().trains_as_published) return HUGE_VAL;
    const std::span<const Clip> sample = std::span(footage_.held_out).first(1);
    const Stopwatch stopwatch;
    GW_RETURN_IF_ERROR(TakeWeights());
    GW_RETURN_IF_ERROR(MeasureSignals(GrayModel(), compute_, sample, std::nullopt, {}).status());
    // Memorising takes a little longer again.
    return stopwatch.Seconds() * (course_ != nullptr ? 2.4 : 1) *
           static_cast<double>(CountFrames(footage_.held_out) + CountFrames(footage_.training)) /
           static_cast<double>(CountFrames(sample));
  }

  // `seconds` includes those that the checkpoint has spent. `later` is only for the time left.
  absl::Status Learn(std::optional<double> seconds, double later) {
    const Stopwatch stopwatch;
    const double spent_before = checkpoint_.seconds;
    double saved_at = spent_before;
    double step_seconds = 0;
    std::optional<double> loss;
    while (true) {
      const double by_clock =
          seconds.has_value() ? (checkpoint_.seconds + step_seconds) / std::max(*seconds, 1e-9) : 0;
      const double done =
          steps_.has_value() ? static_cast<double>(checkpoint_.steps) / static_cast<double>(*steps_)
                             : by_clock;
      if (std::max(done, by_clock) >= 1 && checkpoint_.steps > 0) break;
      if (progress_.StopRequested()) return absl::CancelledError();

      const int64_t step = checkpoint_.steps;
      const auto examples = [&](int shard) { return sampler_.Draw(step, shard); };
      const auto colour = [&](int shard) { return course_->lessons().Draw(step, shard); };
      const double pace = options_.from.empty() ? 1 : kAdaptingPace;
      GW_ASSIGN_OR_RETURN(const Trainer::Outcome outcome,
                          trainer_->Step(examples, step, done, pace, colour));
      sampler_.hard_cases().Note(outcome.motion_alarms);
      if (course_ != nullptr) course_->lessons().hard_cases().Note(outcome.colour_alarms);
      ++checkpoint_.steps;
      step_seconds = spent_before + stopwatch.Seconds() - checkpoint_.seconds;
      checkpoint_.seconds += step_seconds;
      loss = std::lerp(loss.value_or(outcome.loss), outcome.loss, 0.02);
      Report(*loss, seconds, later);
      if (checkpoint_.seconds - saved_at >= options_.checkpoint_seconds) {
        GW_RETURN_IF_ERROR(Save());
        saved_at = checkpoint_.seconds;
      }
    }
    if (steps_.has_value() && checkpoint_.steps < *steps_) {
      progress_.note(
          absl::StrFormat("Time ran out after %d of %d steps.", checkpoint_.steps, *steps_));
    }
    return absl::OkStatus();
  }

  void Report(double loss, std::optional<double> seconds, double later) const {
    double left = seconds.value_or(HUGE_VAL) - checkpoint_.seconds;
    if (steps_.has_value()) {
      left = std::min(
          left, checkpoint_.seconds *
                    (static_cast<double>(*steps_) / static_cast<double>(checkpoint_.steps) - 1));
    }
    progress_.update({absl::StrFormat("Training: step %d, loss %.4f", checkpoint_.steps, loss),
                      std::max(left, 0.0) + later});
  }

  absl::Status Save() {
    GW_ASSIGN_OR_RETURN(checkpoint_.state, trainer_->State());
    checkpoint_.state[kHardWindowsArray] = sampler_.hard_cases().Export();
    if (course_ != nullptr) course_->AddToState(checkpoint_.state);
    return SaveCheckpoint(checkpoint_, CheckpointPath(options_.output));
  }

  absl::Status Stopped() const {
    return absl::CancelledError(
        absl::StrFormat("stopped at step %d, which is saved in %s; run the same command to go on",
                        checkpoint_.steps, CheckpointPath(options_.output).string()));
  }

  const TrainOptions& options_;
  const Compute compute_;
  const Footage& footage_;
  const Progress& progress_;
  Sampler sampler_;
  Model model_;
  Checkpoint checkpoint_;
  std::optional<int64_t> steps_;
  std::unique_ptr<Trainer> trainer_;
  std::unique_ptr<ColourCourse> course_;  // Null unless the model has an Appearance.
};

absl::StatusOr<Model> StartingModel(const TrainOptions& options, const Survey& survey) {
  if (options.from.empty()) {
    return Model{
        .spec = {.architecture = options.preset.architecture,
                 .size = options.size.value_or(DefaultInputSize(options.preset, survey.size)),
                 .channels = options.color ? 3 : 1,
                 .window = options.window,
                 .step = options.step,
                 .frame_rate = survey.frame_rate},
        .training = {.preset = std::string(options.preset.name)}};
  }
  GW_ASSIGN_OR_RETURN(Model model, LoadModel(options.from));
  GW_RETURN_IF_ERROR(About(options.from.string(), MakePlainScorer(model, {}).status()));
  // These belong to the old weights.
  model.ancestors.clear();
  for (AcceptedView& excuse : model.allowances.excuses) excuse.embedding.clear();
  return model;
}

// Null for a model with no Appearance. A new model gets its Appearance here, and becomes of the
// fast preset if the backbone cannot be downloaded.
absl::StatusOr<std::unique_ptr<Teacher>> ChooseTeacher(const TrainOptions& options,
                                                       const Survey& survey, const Compute& compute,
                                                       const Progress& progress, Model& start) {
  const bool adapting = !options.from.empty();
  if (adapting && start.appearance == nullptr && start.spec.traits().judges_faults)
    progress.note("That model sees no colour, and nor will this one. Train afresh to catch more.");
  if (adapting ? start.appearance == nullptr : options.preset.colour_step == 0) return nullptr;

  Preset preset = options.preset;
  absl::StatusOr<std::unique_ptr<Teacher>> teacher = MakePlainTeacher();
  if (adapting ? start.appearance->teacher == kBackboneTeacher : preset.needs_backbone)
    teacher = LoadBackbone(options.backbone, compute, progress);
  if (absl::IsCancelled(teacher.status()) || !options.backbone.empty())
    GW_RETURN_IF_ERROR(teacher.status());
  if (!teacher.ok()) {
    const std::string cause =
        absl::StrCat(kBackboneTeacher, " could not be had (", teacher.status().message(), ")");
    if (adapting) return absl::UnavailableError(cause + "; give its folder with --backbone");
    progress.note(cause +
                  ". Training --preset fast instead, which catches less; --backbone FOLDER needs "
                  "no network.");
    preset = kFastPreset;
    teacher = MakePlainTeacher();
  }
  if (adapting) return teacher;
  start.training.preset = preset.name;
  start.appearance =
      std::make_shared<Appearance>(Appearance{.size = AppearanceSize(start.spec.size, survey.size),
                                              .step = preset.colour_step,
                                              .layers = ColourDescription(),
                                              .teacher = std::string((*teacher)->name())});
  return teacher;
}

void DescribeFootage(const Footage& footage, const ModelSpec& spec, const Compute& compute,
                     const Progress& progress) {
  const double training = static_cast<double>(CountFrames(footage.training)) * spec.Interval();
  const double held_out = static_cast<double>(CountFrames(footage.held_out)) * spec.Interval();
  progress.note(absl::StrFormat(
      "Learning from %.1f minutes of play and holding out %.1f, at %dx%d (%s).", training / 60,
      held_out / 60, spec.size.width, spec.size.height, compute.ForTraining().Describe()));
  if (training + held_out < kLittleFootageSeconds) {
    progress.note(
        "That is little footage: expect false alarms wherever it did not go. Ten minutes is a good "
        "amount.");
  }
}

}  // namespace

Size DefaultInputSize(const Preset& preset, Size footage) {
  if (TraitsOf(preset.architecture).trains_as_published) return {256, 256};
  const double scale = std::sqrt(preset.input_pixels / static_cast<double>(footage.Area()));
  const auto side = [scale](int pixels) {
    return std::clamp(scale >= 1 ? pixels : 8 * static_cast<int>(std::lround(pixels * scale / 8)),
                      32, 512);
  };
  return {side(footage.width), side(footage.height)};
}

fs::path OddMomentsPath(const fs::path& model) { return model.string() + ".html"; }

absl::StatusOr<Model> Train(const TrainOptions& options, const Progress& progress) {
  const Stopwatch stopwatch;
  if (!std::isgreater(options.minutes.value_or(1), 0) || options.steps.value_or(1) < 1) {
    return absl::InvalidArgumentError("the minutes and the steps must be above 0");
  }
  cv::setNumThreads(0);  // Each shard has its own thread already.
  GW_ASSIGN_OR_RETURN(const Compute compute, ChooseCompute(options.compute));
  GW_ASSIGN_OR_RETURN(const Survey survey, SurveyRecordings(options.inputs, options.image_rate));
  GW_ASSIGN_OR_RETURN(Model start, StartingModel(options, survey));
  const ModelSpec spec = start.spec;

  GW_RETURN_IF_ERROR(Validate(spec));
  GW_RETURN_IF_ERROR(CheckOutput(options.output, survey));
  GW_ASSIGN_OR_RETURN(std::unique_ptr<Teacher> teacher,
                      ChooseTeacher(options, survey, compute, progress, start));

  std::optional<double> seconds;
  if (options.minutes.has_value() ||
      (!options.steps.has_value() && !spec.traits().trains_as_published)) {
    seconds = 60 * options.minutes.value_or(options.from.empty() ? kDefaultTrainingMinutes
                                                                 : kDefaultAdaptingMinutes);
  }
  FootageLimits limits = {.config = options.config, .known = options.known};
  if (start.appearance != nullptr) limits.colour_size = start.appearance->size;
  if (seconds.has_value()) limits.seconds = kReadingShare * *seconds;
  GW_ASSIGN_OR_RETURN(Footage footage, ReadFootage(survey, spec, options.seed, limits, progress));
  DescribeFootage(footage, spec, compute, progress);

  absl::StatusOr<Footage> remembered = DecodeKeptFootage(start.kept_footage, spec);
  GW_RETURN_IF_ERROR(About(options.from.string(), remembered.status()));
  if (!options.from.empty() && start.kept_footage.empty())
    progress.note(
        "That model remembers no footage, so it may forget its old levels; give their footage "
        "too.");
  GW_ASSIGN_OR_RETURN(start.kept_footage,
                      EncodeKeptFootage(footage, *remembered, spec, options.remembered_seconds));
  MixIn(*std::move(remembered), footage);
  for (const auto& [inspector, longest] : footage.longest_seconds) {
    double& allowed = start.allowances.longest_seconds[inspector];
    allowed = std::max(allowed, longest);
    progress.note(absl::StrFormat(
        "The footage sets off the inspector '%s' for up to %.1f seconds; that is taken as normal.",
        inspector, longest));
  }

  const fs::path checkpoint = CheckpointPath(options.output);
  GW_ASSIGN_OR_RETURN(Checkpoint resumed,
                      ResumeCheckpoint(checkpoint, Fingerprint(options, survey, start), progress));
  start.masks = options.config.masks;
  start.calibrated_in_int8 = spec.architecture == Architecture::kV1 &&
                             (compute.automatic || compute.precision == Precision::kInt8);
  TrainingRun run(options, std::move(start), compute, footage, std::move(resumed), progress);

  if (seconds.has_value()) *seconds -= stopwatch.Seconds() + kSpareSeconds;
  GW_ASSIGN_OR_RETURN(Model model, run.Finish(std::move(teacher), seconds));
  GW_RETURN_IF_ERROR(SaveModel(model, options.output));
  std::error_code ignored;
  fs::remove(checkpoint, ignored);
  return model;
}

}  // namespace glitchwatch
