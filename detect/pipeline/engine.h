#ifndef GLITCHWATCH_DETECT_PIPELINE_ENGINE_H_
#define GLITCHWATCH_DETECT_PIPELINE_ENGINE_H_

#include <atomic>
#include <filesystem>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "detect/clustering/features.h"
#include "detect/clustering/namer.h"
#include "detect/inspectors/config.h"
#include "models/appearance/places.h"
#include "models/compute.h"
#include "models/model.h"
#include "models/scoring/batcher.h"
#include "models/scoring/choose_scorer.h"

namespace glitchwatch {

// A model ready to score, and the inspectors beside it, shared by any number of streams. It must
// outlive them. Thread-safe.
class Engine {
 public:
  static absl::StatusOr<std::unique_ptr<Engine>> Create(Model model, const Compute& compute,
                                                        Config config = Config::Default(),
                                                        const ScorerChooser& choose = ChooseScorer);
  // With an empty path there is no model, and only the inspectors that need none find anything.
  static absl::StatusOr<std::unique_ptr<Engine>> Load(const std::filesystem::path& path,
                                                      const ComputeOptions& options,
                                                      Config config = Config::Default(),
                                                      const ScorerChooser& choose = ChooseScorer);

  bool has_model() const { return !model_.weights.empty(); }
  const Config& config() const { return config_; }
  // For the user, if not empty.
  const std::string& warning() const { return warning_; }

  const Model& model() const { return model_; }
  ModelInfo Info() const;
  // Of a frame that has this evidence.
  std::optional<int> PlaceOf(const Evidence* evidence) const;
  bool compares_every_frame() const { return compares_every_frame_; }
  const Compute& compute() const { return compute_; }
  Batcher& batcher() { return batcher_; }
  // What events are named after. Not thread-safe: set it while no stream is open.
  void set_examples(std::vector<NamedPoint> examples) {
    examples_ = std::move(examples);
    reach_ = ChooseReach(examples_, kSameKindDistance);
  }
  float reach() const { return reach_; }
  std::span<const NamedPoint> examples() const { return examples_; }
  // How many unscored frames let one stream keep every worker busy.
  int frames_in_flight() const { return frames_in_flight_; }
  // The same for each of the streams that are open now. More would only wait, and go cold.
  int FramesInFlightForEach() const;
  void CountStreams(int change) { streams_ += change; }

 private:
  Engine(Model model, const Compute& compute, Config config, ChosenScorer chosen);

  const Model model_;
  const Compute compute_;
  const Config config_;
  const std::string warning_;
  const Places places_;
  const bool compares_every_frame_;
  const int frames_in_flight_;
  std::vector<NamedPoint> examples_;
  float reach_ = 0;
  std::atomic<int> streams_ = 0;
  Batcher batcher_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_PIPELINE_ENGINE_H_
