#include "detect/pipeline/engine.h"

#include <algorithm>

#include "base/status.h"
#include "models/file/model_file.h"
#include "models/scoring/evidence.h"

namespace glitchwatch {

absl::StatusOr<std::unique_ptr<Engine>> Engine::Create(Model model, const Compute& compute,
                                                       Config config, const ScorerChooser& choose) {
  model.masks = config.masks;
  model.kept_footage.clear();
  const Compute scoring = compute.ForScoring(model.calibrated_in_int8);
  GW_ASSIGN_OR_RETURN(ChosenScorer chosen, choose(model, scoring));
  return std::unique_ptr<Engine>(
      new Engine(std::move(model), scoring, std::move(config), std::move(chosen)));
}

absl::StatusOr<std::unique_ptr<Engine>> Engine::Load(const std::filesystem::path& path,
                                                     const ComputeOptions& options, Config config,
                                                     const ScorerChooser& choose) {
  GW_ASSIGN_OR_RETURN(const Compute compute, ChooseCompute(options));
  if (path.empty())
    return std::unique_ptr<Engine>(
        new Engine({}, {.threads = compute.threads}, std::move(config), {}));
  GW_ASSIGN_OR_RETURN(Model model, LoadModel(path));
  absl::StatusOr<std::unique_ptr<Engine>> engine =
      Create(std::move(model), compute, std::move(config), choose);
  if (!engine.ok()) return About(path.string(), engine.status());
  return engine;
}

Engine::Engine(Model model, const Compute& compute, Config config, ChosenScorer chosen)
    : model_(std::move(model)),
      compute_(compute),
      config_(std::move(config)),
      warning_(std::move(chosen.warning)),
      places_(model_.appearance != nullptr ? Places::Of(*model_.appearance) : Places()),
      compares_every_frame_(chosen.scorer != nullptr && chosen.scorer->compares_every_frame()),
      frames_in_flight_(std::min(
          256,
          (chosen.scorer != nullptr ? chosen.scorer->largest_batch() : 1) * (compute.threads + 2))),
      batcher_(std::move(chosen.scorer), compute) {}

ModelInfo Engine::Info() const {
  ModelInfo info = model_.Info();
  info.places = places_.jpegs;
  return info;
}

std::optional<int> Engine::PlaceOf(const Evidence* evidence) const {
  if (evidence == nullptr || !evidence->nearest_view.has_value() || evidence->IsOfAnUnknownPlace())
    return std::nullopt;
  return places_.of_views.at(*evidence->nearest_view);
}

int Engine::FramesInFlightForEach() const {
  constexpr int kFewest = 4;
  // Frames are on their way in and out too, and on a GPU several batches run at once.
  const int together = frames_in_flight_ * (compute_.cuda_device.has_value() ? kGpuWorkers + 2 : 2);
  return std::min(frames_in_flight_, std::max(kFewest, together / std::max(1, streams_.load())));
}

}  // namespace glitchwatch
