#ifndef GLITCHWATCH_MODELS_APPEARANCE_SPOTTER_H_
#define GLITCHWATCH_MODELS_APPEARANCE_SPOTTER_H_

#include "models/appearance/comparer.h"

namespace glitchwatch {

// The network that learned from the faults that `mutate` made in this game. It throws, as LibTorch
// does. Thread-safe.
class Spotter {
 public:
  // The model has one.
  Spotter(const Model& model, const Compute& compute);

  // [pictures, patches]. It never speaks for a patch, since most faults are none that it was shown.
  // It takes all that is new for a fault, so it counts only in the places that it learned.
  // `unknown_place` is each picture's chance, as [pictures, 1].
  at::Tensor AddedLogOdds(const Comparison& comparison, const at::Tensor& unknown_place) const;

 private:
  const FeedForward network_;
  const at::Tensor spotted_;  // [views, 1]
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_SPOTTER_H_
