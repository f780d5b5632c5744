#include "training/starting_model.h"

#include <algorithm>

#include "base/keys/sha256.h"
#include "base/status.h"
#include "models/backends/torch/plain_scorer.h"
#include "models/file/model_file.h"
#include "models/file/pictures_file.h"
#include "models/networks/colour/colour_description.h"
#include "models/scoring/detectors.h"

namespace glitchwatch {
namespace {

// About twice the ConvLSTM's size, in whole patches, and no more than the footage has.
Size AppearanceSize(Size motion, Size footage) {
  const auto side = [](int wanted, int most) {
    return kPatchSide *
           std::max(2, std::min((wanted + kPatchSide / 2) / kPatchSide, most / kPatchSide));
  };
  return {side(2 * motion.width, footage.width), side(2 * motion.height, footage.height)};
}

}  // namespace

absl::StatusOr<Model> StartingModel(const TrainOptions& options, const Survey& survey) {
  if (options.from.empty()) {
    const Detector& usual =
        options.preset.looks_a_second > 0 ? ComparatorDetector() : MotionDetector();
    return Model{
        .spec = {.architecture = options.preset.architecture,
                 .size = options.size.value_or(DefaultInputSize(options.preset, survey.size)),
                 .channels = options.color ? 3 : 1,
                 .window = options.window,
                 .step = options.step,
                 .frame_rate = survey.frame_rate},
        .detector = options.detector != nullptr ? options.detector : &usual,
        .training = {.preset = std::string(options.preset.name)}};
  }
  GW_ASSIGN_OR_RETURN(Model model, LoadModel(options.from));
  GW_RETURN_IF_ERROR(About(options.from.string(), MakePlainScorer(model, {}).status()));
  GW_RETURN_IF_ERROR(CheckHasPictures(model, options.from));
  // These belong to the old weights.
  model.ancestors.clear();
  for (Excuse& excuse : model.allowances.excuses) excuse.embedding.clear();
  return model;
}

absl::StatusOr<std::unique_ptr<Teacher>> ChooseTeacher(const TrainOptions& options,
                                                       const Survey& survey, const Compute& compute,
                                                       const Progress& progress, Model& start) {
  const bool adapting = !options.from.empty();
  if (adapting && start.appearance == nullptr && start.spec.architecture_info().judges_faults)
    progress.note("That model sees no colour, and nor will this one. Train afresh to catch more.");
  if (!start.detector->has_views) return nullptr;

  const bool pretrained =
      adapting ? start.appearance->teacher == kBackboneTeacher : options.preset.needs_backbone;
  absl::StatusOr<std::unique_ptr<Teacher>> teacher =
      pretrained ? LoadBackbone(options.backbone, compute, progress) : MakePlainTeacher();
  if (absl::IsCancelled(teacher.status()) || !options.backbone.empty())
    GW_RETURN_IF_ERROR(teacher.status());
  if (!teacher.ok()) {
    return absl::UnavailableError(absl::StrCat(
        "the backbone ", kBackboneTeacher, " could not be had (", teacher.status().message(),
        "). Give a folder that has it with --backbone",
        adapting ? "" : ", or train with --preset fast, which needs none and catches less"));
  }
  if (adapting) return teacher;
  start.appearance = std::make_shared<Appearance>(
      Appearance{.size = AppearanceSize(start.spec.size, survey.size),
                 .step = LookStep(options.preset.looks_a_second, start.spec.Interval()),
                 .layers = ColourDescription(),
                 .teacher = std::string((*teacher)->name())});
  return teacher;
}

std::string Fingerprint(const TrainOptions& options, const Survey& survey, const Model& start) {
  const ModelSpec& spec = start.spec;
  std::string text = absl::StrCat(
      start.training.preset, " ", spec.size.width, " ", spec.size.height, " ", spec.channels, " ",
      spec.window, " ", spec.step, " ", spec.frame_rate, " ", options.seed, " ", start.hash, " ",
      options.known.size(), " ", options.config.screens.size(), " ",
      options.omissions.families.to_string(), options.omissions.reconstruction);
  if (options.detector != nullptr) absl::StrAppend(&text, " ", options.detector->name);
  for (const Config::Skip& skip : options.config.skips)
    absl::StrAppend(&text, "\n", skip.input, " ", skip.from, " ", skip.to);
  for (const auto& [left, top, right, bottom] : options.config.masks)
    absl::StrAppend(&text, "\n", left, " ", top, " ", right, " ", bottom);
  for (const std::filesystem::path& folder : options.faults)
    absl::StrAppend(&text, "\nfaults ",
                    std::filesystem::weakly_canonical(folder).filename().string());
  for (const std::filesystem::path& recording : survey.recordings) {
    std::error_code ignored;  // A folder of images has no size.
    absl::StrAppend(&text, "\n",
                    std::filesystem::weakly_canonical(recording, ignored).filename().string(), " ",
                    std::filesystem::file_size(recording, ignored));
  }
  return Sha256(text);
}

}  // namespace glitchwatch
