#ifndef GLITCHWATCH_TRAINING_FINISHING_H_
#define GLITCHWATCH_TRAINING_FINISHING_H_

#include <optional>

#include "training/learning.h"

namespace glitchwatch {

// Makes a model with trained weights ready to judge: it memorises the footage, is calibrated on it,
// and gets its excuses. Moments that the network takes for bugs are first cut out of `footage`, and
// shown on the page of odd moments. Only the paper's network is held to `seconds`.
absl::Status FinishModel(const TrainingSetup& setup, std::optional<double> seconds,
                         Footage& footage, Model& model);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FINISHING_H_
