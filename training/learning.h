#ifndef GLITCHWATCH_TRAINING_LEARNING_H_
#define GLITCHWATCH_TRAINING_LEARNING_H_

#include <memory>
#include <optional>

#include "training/footage/footage.h"
#include "training/loop/checkpoint.h"
#include "training/teacher/teacher.h"
#include "training/train.h"

namespace glitchwatch {

// What all parts of one call of Train go by.
struct TrainingSetup {
  const TrainOptions& options;
  const Compute& compute;
  const Progress& progress;
};

// The heads learn once the networks have, from so many lessons for each step that those took. They
// begin again when a model is adapted, which takes few steps.
inline int64_t HeadLessonsForAStep(const TrainOptions& options) {
  return options.from.empty() ? 2 : 8;
}

// The error of a run that was asked to stop, once its checkpoint is saved.
absl::Status StoppedAt(int64_t step, const TrainOptions& options);

// Trains the model's networks, from the checkpoint on, and saves checkpoints as it goes. A model
// with an Appearance needs a teacher. Of `seconds`, enough is left for calibration.
absl::Status LearnWeights(const TrainingSetup& setup, const Footage& footage,
                          std::unique_ptr<Teacher> teacher, Checkpoint checkpoint,
                          std::optional<double> seconds, Model& model);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_LEARNING_H_
