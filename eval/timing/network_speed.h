#ifndef GLITCHWATCH_EVAL_TIMING_NETWORK_SPEED_H_
#define GLITCHWATCH_EVAL_TIMING_NETWORK_SPEED_H_

#include <vector>

#include "eval/timing/timing.h"
#include "models/compute.h"
#include "models/model.h"

namespace glitchwatch {

// Speed does not depend on what a network has learned.
absl::StatusOr<Model> UntrainedModel(const ModelSpec& spec);
// The same with an Appearance, whose views are of made-up frames.
absl::StatusOr<Model> UntrainedModel(const ModelSpec& spec, Size colour_size, int views);

// Scoring on one thread by batch size, tuned and plain; many streams through the batcher on all
// threads; and training steps on ready-made examples. Each takes about `seconds`. It needs only
// models/ and the trainer, so that it builds on a bare GPU machine.
absl::StatusOr<std::vector<Speed>> MeasureNetwork(const Model& model, const Compute& compute,
                                                  double seconds);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_EVAL_TIMING_NETWORK_SPEED_H_
