#ifndef GLITCHWATCH_TRAINING_STARTING_MODEL_H_
#define GLITCHWATCH_TRAINING_STARTING_MODEL_H_

#include <memory>
#include <string>

#include "training/footage/footage.h"
#include "training/teacher/teacher.h"
#include "training/train.h"

namespace glitchwatch {

// A model with no weights, or the one that is being adapted.
absl::StatusOr<Model> StartingModel(const TrainOptions& options, const Survey& survey);

// Null for a model with no Appearance. A new model gets its Appearance here.
absl::StatusOr<std::unique_ptr<Teacher>> ChooseTeacher(const TrainOptions& options,
                                                       const Survey& survey, const Compute& compute,
                                                       const Progress& progress, Model& start);

// Of all that shapes a run, so that a checkpoint is resumed only by the run that wrote it.
std::string Fingerprint(const TrainOptions& options, const Survey& survey, const Model& start);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_STARTING_MODEL_H_
