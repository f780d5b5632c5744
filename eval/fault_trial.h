#ifndef GLITCHWATCH_EVAL_FAULT_TRIAL_H_
#define GLITCHWATCH_EVAL_FAULT_TRIAL_H_

#include <optional>

#include "eval/evaluation.h"
#include "training/train.h"

namespace glitchwatch {

// For after Train. Tries the model on the clips of `options.faults`, which it has not learned from,
// and puts what it caught at the top of its page. Nothing if they have no clip.
absl::StatusOr<std::optional<Evaluation>> TryOnFaults(const TrainOptions& options,
                                                      const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_EVAL_FAULT_TRIAL_H_
