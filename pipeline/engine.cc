#include "pipeline/engine.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "models/model_file.h"

namespace glitchwatch {

absl::StatusOr<std::unique_ptr<Engine>> Engine::Create(Model model, const Compute& compute) {
  GW_ASSIGN_OR_RETURN(std::unique_ptr<Scorer> scorer, Scorer::Create(model, compute));
  return std::unique_ptr<Engine>(new Engine(std::move(model), compute, std::move(scorer)));
}

absl::StatusOr<std::unique_ptr<Engine>> Engine::Load(const std::filesystem::path& path,
                                                     const ComputeOptions& options) {
  GW_ASSIGN_OR_RETURN(const Compute compute, ChooseCompute(options));
  GW_ASSIGN_OR_RETURN(Model model, LoadModel(path));
  absl::StatusOr<std::unique_ptr<Engine>> engine = Create(std::move(model), compute);
  if (!engine.ok()) return About(path.string(), engine.status());
  return engine;
}

Engine::Engine(Model model, const Compute& compute, std::unique_ptr<Scorer> scorer)
    : model_(std::move(model)),
      compute_(compute),
      frames_in_flight_(std::min(256, scorer->largest_batch() * (compute.threads + 2))),
      batcher_(std::move(scorer), compute) {}

}  // namespace glitchwatch
