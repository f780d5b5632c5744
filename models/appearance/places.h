#ifndef GLITCHWATCH_MODELS_APPEARANCE_PLACES_H_
#define GLITCHWATCH_MODELS_APPEARANCE_PLACES_H_

#include <string>
#include <vector>

#include "models/appearance/appearance.h"

namespace glitchwatch {

// A model's clean views, in a few dozen groups of like ones. They follow from the views alone, in
// integers, so every machine numbers them alike.
struct Places {
  std::vector<int> of_views;
  // For each place, its most typical view as a small JPEG file. Empty if the model has no pictures.
  std::vector<std::string> jpegs;

  static Places Of(const Appearance& appearance);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_PLACES_H_
