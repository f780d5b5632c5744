#ifndef GLITCHWATCH_TRAINING_LOOP_TRAINER_H_
#define GLITCHWATCH_TRAINING_LOOP_TRAINER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "models/arrays.h"
#include "models/compute.h"
#include "models/model.h"
#include "models/networks/example.h"

namespace glitchwatch {

// A step's examples come in this many shards, which run side by side. The count is fixed so that
// the arithmetic is the same on one core as on two.
inline constexpr int kShards = 2;

// A model's networks and their optimizer. Keeps LibTorch out of the rest of training.
class Trainer {
 public:
  // Called on each shard's own thread.
  using ExampleSource = std::function<std::vector<Example>(int shard)>;
  using ColourSource = std::function<std::vector<ColourExample>(int shard)>;

  // `state` is an earlier State() to go on from, or empty to start from `seed`. With an
  // `appearance`, its colour network learns too, and then a spotter may.
  static absl::StatusOr<std::unique_ptr<Trainer>> Create(const ModelSpec& spec,
                                                         const Compute& compute, uint64_t seed,
                                                         const Arrays& state,
                                                         const Appearance* appearance = nullptr,
                                                         bool with_spotter = false);
  ~Trainer();

  struct Outcome {
    float loss = 0;
    // For each network, of the examples that name their moment.
    std::vector<FalseAlarm> motion_alarms;
    std::vector<FalseAlarm> colour_alarms;
  };

  // Takes step number `step`. `done` is the share of the run behind us, and
  // `pace` scales the learning rate.
  absl::StatusOr<Outcome> Step(const ExampleSource& examples, int64_t step, double done,
                               double pace = 1, const ColourSource& colour = nullptr,
                               const ColourSource& real_faults = nullptr);

  // What a model stores.
  absl::StatusOr<Arrays> Weights() const;
  // The weights and the optimizer's state.
  absl::StatusOr<Arrays> State() const;

 private:
  struct Parts;
  explicit Trainer(std::unique_ptr<Parts> parts);

  const std::unique_ptr<Parts> parts_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_LOOP_TRAINER_H_
