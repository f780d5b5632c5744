#ifndef GLITCHWATCH_MODELS_SCORING_MADE_UP_FRAMES_H_
#define GLITCHWATCH_MODELS_SCORING_MADE_UP_FRAMES_H_

#include <memory>
#include <vector>

#include "models/model.h"
#include "models/scoring/scorer.h"

namespace glitchwatch {

// A smooth pattern that slides, with some noise. For self-checks and benchmarks.
Image MadeUpFrame(Size size, int channels, int number);

// The first `count` of those at the model's size, each with the one before it.
std::vector<CachedFrame> MadeUpFrames(const ModelSpec& spec, int count);

// Encodes them all, then scores each window that they hold, `batch` at a time.
absl::StatusOr<std::vector<RawScore>> ScoreAll(const Scorer& scorer,
                                               std::vector<CachedFrame> frames, int window,
                                               int batch);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SCORING_MADE_UP_FRAMES_H_
