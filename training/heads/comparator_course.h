#ifndef GLITCHWATCH_TRAINING_HEADS_COMPARATOR_COURSE_H_
#define GLITCHWATCH_TRAINING_HEADS_COMPARATOR_COURSE_H_

#include <cstdint>

#include "base/progress.h"
#include "models/compute.h"
#include "models/model.h"
#include "training/footage/footage.h"

namespace glitchwatch {

struct ComparatorOptions {
  int views = kDefaultViews;  // The most new ones.
  int64_t lessons = 0;        // For the heads of this game, together.
  uint64_t seed = 0;
  bool spotter_learned = false;  // From this footage.
};

// Completes a model whose networks are trained, and which has its gray calibration: it memorises
// the footage, tunes two heads on it, and is calibrated. A model that is being adapted keeps its
// earlier views, and no scale of its calibration ends stricter than it was.
absl::Status CompleteComparator(const Footage& footage, const ComparatorOptions& options,
                                const Compute& compute, const Progress& progress, Model& model);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_HEADS_COMPARATOR_COURSE_H_
