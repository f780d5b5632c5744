#ifndef GLITCHWATCH_MODELS_SCORING_LOOK_H_
#define GLITCHWATCH_MODELS_SCORING_LOOK_H_

#include "frame/result.h"
#include "models/model.h"
#include "models/scoring/scorer.h"

namespace glitchwatch {

// Gives a score its look, heat map and embedding. Its signals, regularity and evidence must be set.
void DescribeLook(RawScore raw, const Model& model, Score& score);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SCORING_LOOK_H_
