#include "training/train.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "models/file/model_file.h"
#include "opencv2/core/utility.hpp"
#include "training/early_checks.h"
#include "training/finishing.h"
#include "training/footage/kept_footage.h"
#include "training/learning.h"
#include "training/starting_model.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;

constexpr double kLittleFootageSeconds = 240;
// The most of --minutes that may go to reading.
constexpr double kMostReadingShare = 2.0 / 3;
// Left for starting the program and writing the model.
constexpr double kSpareSeconds = 1.5;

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

// For learning and calibrating, once `spent` have gone by. Nothing if it goes by steps alone.
std::optional<double> SecondsLeft(const TrainOptions& options, const ModelSpec& spec,
                                  double spent) {
  if (options.minutes.has_value()) return 60 * *options.minutes - spent - kSpareSeconds;
  if (options.steps.has_value() || spec.architecture_info().trains_as_published)
    return std::nullopt;
  return 60 * (options.from.empty() ? kDefaultTrainingMinutes : kDefaultAdaptingMinutes);
}

}  // namespace

fs::path OddMomentsPath(const fs::path& model) { return model.string() + ".html"; }

absl::StatusOr<Model> Train(const TrainOptions& options, const Progress& progress) {
  const Stopwatch stopwatch;
  if (!std::isgreater(options.minutes.value_or(1), 0) || options.steps.value_or(1) < 1) {
    return absl::InvalidArgumentError("the minutes and the steps must be above 0");
  }
  cv::setNumThreads(0);  // Each shard has its own thread already.
  GW_ASSIGN_OR_RETURN(const Compute compute, ChooseCompute(options.compute));
  GW_ASSIGN_OR_RETURN(const Survey survey, SurveyRecordings(options.inputs, options.image_rate));
  GW_ASSIGN_OR_RETURN(Model model, StartingModel(options, survey));
  const ModelSpec spec = model.spec;

  GW_RETURN_IF_ERROR(CheckBeforeTraining(options, survey, model));
  GW_ASSIGN_OR_RETURN(std::unique_ptr<Teacher> teacher,
                      ChooseTeacher(options, survey, compute, progress, model));

  FootageLimits limits = {.config = options.config, .known = options.known};
  if (model.appearance != nullptr) limits.colour_size = model.appearance->size;
  if (options.minutes.has_value()) limits.seconds = kMostReadingShare * 60 * *options.minutes;
  GW_ASSIGN_OR_RETURN(Footage footage, ReadFootage(survey, spec, options.seed, limits, progress));
  DescribeFootage(footage, spec, compute, progress);

  absl::StatusOr<Footage> remembered = DecodeKeptFootage(model.kept_footage, spec);
  GW_RETURN_IF_ERROR(About(options.from.string(), remembered.status()));
  if (!options.from.empty() && model.kept_footage.empty())
    progress.note(
        "That model remembers no footage, so it may forget its old levels; give their footage "
        "too.");
  MixIn(*remembered, footage);

  const fs::path checkpoint = CheckpointPath(options.output);
  GW_ASSIGN_OR_RETURN(Checkpoint resumed,
                      ResumeCheckpoint(checkpoint, Fingerprint(options, survey, model), progress));
  model.masks = options.config.masks;
  model.calibrated_in_int8 = spec.architecture == Architecture::kV1 &&
                             (compute.automatic || compute.precision == Precision::kInt8);
  model.shares_pictures = options.share_pictures;

  const TrainingSetup setup = {options, compute, progress};
  GW_RETURN_IF_ERROR(LearnWeights(setup, footage, std::move(teacher), std::move(resumed),
                                  SecondsLeft(options, spec, stopwatch.Seconds()), model));
  const absl::Status finished =
      FinishModel(setup, SecondsLeft(options, spec, stopwatch.Seconds()), footage, model);
  GW_RETURN_IF_ERROR(absl::IsCancelled(finished) ? StoppedAt(model.training.steps, options)
                                                 : finished);
  GW_ASSIGN_OR_RETURN(model.kept_footage,
                      EncodeKeptFootage(footage, *remembered, spec, options.remembered_seconds));
  GW_RETURN_IF_ERROR(SaveModel(model, options.output));
  std::error_code ignored;
  fs::remove(checkpoint, ignored);
  return model;
}

}  // namespace glitchwatch
