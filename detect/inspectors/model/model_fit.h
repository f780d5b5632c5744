#ifndef GLITCHWATCH_DETECT_INSPECTORS_MODEL_MODEL_FIT_H_
#define GLITCHWATCH_DETECT_INSPECTORS_MODEL_MODEL_FIT_H_

#include "detect/inspectors/config.h"

namespace glitchwatch {

// Finds that most frames have looked strange for a long time: the model does not know this game,
// level or build. All zeros at first.
struct ModelFit {
  // Counts of frames, in which older ones weigh less.
  double strange;
  double all;
  double of_the_game;

  Finding Add(const Score& score, const ModelSettings& settings);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_MODEL_MODEL_FIT_H_
