#ifndef GLITCHWATCH_PIPELINE_ENGINE_H_
#define GLITCHWATCH_PIPELINE_ENGINE_H_

#include <filesystem>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "analysis/namer.h"
#include "models/batcher.h"
#include "models/compute.h"
#include "models/model.h"

namespace glitchwatch {

// A model ready to score, shared by any number of streams. It must outlive them. Thread-safe.
class Engine {
 public:
  static absl::StatusOr<std::unique_ptr<Engine>> Create(Model model, const Compute& compute);
  static absl::StatusOr<std::unique_ptr<Engine>> Load(const std::filesystem::path& path,
                                                      const ComputeOptions& options);

  const Model& model() const { return model_; }
  const Compute& compute() const { return compute_; }
  Batcher& batcher() { return batcher_; }
  // What events are named after. Not thread-safe: set it while no stream is open.
  void set_examples(std::vector<NamedPoint> examples) { examples_ = std::move(examples); }
  std::span<const NamedPoint> examples() const { return examples_; }
  // How many unscored frames let one stream keep every worker busy.
  int frames_in_flight() const { return frames_in_flight_; }

 private:
  Engine(Model model, const Compute& compute, std::unique_ptr<Scorer> scorer);

  const Model model_;
  const Compute compute_;
  const int frames_in_flight_;
  std::vector<NamedPoint> examples_;
  Batcher batcher_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PIPELINE_ENGINE_H_
