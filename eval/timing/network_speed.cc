#include "eval/timing/network_speed.h"

#include <atomic>
#include <latch>
#include <mutex>

#include "models/appearance/memorise.h"
#include "models/backends/torch/plain_scorer.h"
#include "models/networks/colour/colour_description.h"
#include "models/scoring/batcher.h"
#include "models/scoring/choose_scorer.h"
#include "models/scoring/detectors.h"
#include "models/scoring/made_up_frames.h"
#include "training/loop/trainer.h"

namespace glitchwatch {
namespace {

constexpr std::string_view kFramesASecond = "frames/s";

absl::StatusOr<double> ScoringRate(const Scorer& scorer, const ModelSpec& spec, int batch,
                                   double seconds) {
  std::vector<CachedFrame> frames = MadeUpFrames(spec, spec.window + batch - 1);
  std::vector<CachedFrame*> fresh;
  std::vector<Scorer::Window> windows;
  for (CachedFrame& frame : frames) {
    CachedFrame* one = &frame;
    GW_RETURN_IF_ERROR(scorer.Encode({&one, 1}));
    if (one - frames.data() + 1 < spec.window) continue;
    fresh.push_back(one);
    windows.emplace_back();
    for (int back = spec.window - 1; back >= 0; --back) windows.back().push_back(one - back);
  }
  return Rate(batch, seconds, [&] {
    GW_RETURN_IF_ERROR(scorer.Encode(fresh));
    return scorer.Score(windows).status();
  });
}

// With the comparator, if the model has one.
absl::StatusOr<double> StreamsRate(std::unique_ptr<Scorer> scorer, const Model& model,
                                   const Compute& compute, int streams, double seconds) {
  constexpr int kFramesEach = 8;
  const ModelSpec& spec = model.spec;
  std::vector<CachedFrame> pictures = MadeUpFrames(spec, kFramesEach);
  for (int i = 0; i < kFramesEach && model.appearance != nullptr; ++i) {
    pictures[i].colour = std::make_shared<SplitPicture>(
        SplitPicture::Of(MadeUpFrame(model.appearance->size, 3, i).View()));
    pictures[i].due = i % model.appearance->step == 0;
  }
  Batcher batcher(std::move(scorer), compute);
  std::vector<std::pair<std::shared_ptr<Batcher::StreamQueue>, Batcher::Window>> queues(streams);
  for (auto& [queue, window] : queues) queue = std::make_shared<Batcher::StreamQueue>();
  return Rate(streams * kFramesEach, seconds, [&] {
    std::latch scored(ptrdiff_t{streams} * kFramesEach);
    std::mutex mutex;
    absl::Status status;
    for (const CachedFrame& picture : pictures) {
      for (auto& [queue, window] : queues) {
        const auto frame = std::make_shared<CachedFrame>(picture);
        window.resize(spec.window + 1, frame);
        window.erase(window.begin());
        batcher.Submit(queue, window, [&](const absl::StatusOr<RawScore>& score) {
          if (!score.ok()) {
            const std::scoped_lock lock(mutex);
            status.Update(score.status());
          }
          scored.count_down();
        });
      }
    }
    scored.wait();
    return status;
  });
}

absl::StatusOr<double> TrainingRate(const ModelSpec& spec, const Compute& compute, double seconds) {
  // As in most steps of training.
  const bool faults = spec.architecture_info().judges_faults;
  Example example = {.previous = MadeUpFrame(spec.size, spec.channels, 0)};
  for (int t = 1; t <= (faults ? 2 : spec.window); ++t)
    example.shown.push_back(MadeUpFrame(spec.size, spec.channels, t));
  example.clean = example.shown;
  example.marks.resize(example.shown.size(), Image::Black(spec.size, 1));
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Trainer> trainer,
                      Trainer::Create(spec, compute, 0, {}));
  int64_t step = 0;
  return Rate(1, seconds, [&] {
    return trainer
        ->Step([&](int) { return std::vector<Example>(faults ? 10 : 1, example); }, step++, 0)
        .status();
  });
}

}  // namespace

absl::StatusOr<Model> UntrainedModel(const ModelSpec& spec) {
  Model model = {.spec = spec, .name = "untrained"};
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Trainer> trainer, Trainer::Create(spec, {}, 0, {}));
  GW_ASSIGN_OR_RETURN(model.weights, trainer->Weights());
  return model;
}

absl::StatusOr<Model> UntrainedModel(const ModelSpec& spec, Size colour_size, int views) {
  Model model = {.spec = spec, .detector = &ComparatorDetector(), .name = "untrained"};
  Appearance appearance = {.size = colour_size, .step = 6, .layers = ColourDescription()};
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Trainer> trainer,
                      Trainer::Create(spec, {}, 0, {}, &appearance));
  GW_ASSIGN_OR_RETURN(model.weights, trainer->Weights());
  model.appearance = std::make_shared<Appearance>(std::move(appearance));
  std::vector<Image> pictures(views);
  std::vector<Still> stills(views);
  for (int i = 0; i < views; ++i) {
    pictures[i] = MadeUpFrame(colour_size, 3, -3 * i);
    stills[i] = {&pictures[i], "made up", static_cast<double>(i)};
  }
  GW_RETURN_IF_ERROR(Memorise(stills, views, 0, {}, model).status());
  return model;
}

absl::StatusOr<std::vector<Speed>> MeasureNetwork(const Model& model, const Compute& compute,
                                                  double seconds) {
  std::vector<Speed> speeds;
  const auto add = [&speeds](std::string name, const absl::StatusOr<double>& rate,
                             std::string_view unit) {
    if (rate.ok()) speeds.push_back({std::move(name), *rate, std::string(unit)});
    return rate.status();
  };
  GW_ASSIGN_OR_RETURN(ChosenScorer chosen, ChooseScorer(model, compute));
  if (!chosen.warning.empty()) return absl::InternalError(chosen.warning);
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Scorer> plain, MakePlainScorer(model, compute));
  const int largest = chosen.scorer->largest_batch();
  for (const int batch : {1, 8, 64, 256}) {
    if (batch > largest) break;
    GW_RETURN_IF_ERROR(add(absl::StrCat("score_batch_", batch),
                           ScoringRate(*chosen.scorer, model.spec, batch, seconds),
                           kFramesASecond));
    GW_RETURN_IF_ERROR(add(absl::StrCat("plain_score_batch_", batch),
                           ScoringRate(*plain, model.spec, batch, seconds), kFramesASecond));
  }
  const int streams = largest * (compute.cuda_device.has_value() ? 1 : compute.threads);
  GW_RETURN_IF_ERROR(add(absl::StrCat("score_streams_", streams),
                         StreamsRate(std::move(chosen.scorer), model, compute, streams, seconds),
                         kFramesASecond));
  GW_RETURN_IF_ERROR(add("train_step", TrainingRate(model.spec, compute, seconds), "steps/s"));
  return speeds;
}

}  // namespace glitchwatch
