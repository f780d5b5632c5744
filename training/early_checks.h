#ifndef GLITCHWATCH_TRAINING_EARLY_CHECKS_H_
#define GLITCHWATCH_TRAINING_EARLY_CHECKS_H_

#include "training/footage/survey.h"
#include "training/train.h"

namespace glitchwatch {

// Finds out now what would otherwise fail after a download, or after an hour of training.
absl::Status CheckBeforeTraining(const TrainOptions& options, const Survey& survey,
                                 const Model& start);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_EARLY_CHECKS_H_
