#ifndef GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_SCORER_H_
#define GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_SCORER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "models/appearance/appearance_reader.h"
#include "models/compute.h"
#include "models/model.h"
#include "models/scoring/scorer.h"

namespace glitchwatch {

// In the CPU's own kernels, or on a GPU in LibTorch.
absl::StatusOr<std::unique_ptr<AppearanceReader>> MakeAppearanceReader(const Model& model,
                                                                       const Compute& compute);

// Adds to `motion`'s scores what the model's Appearance makes of each frame that has a colour
// picture.
absl::StatusOr<std::unique_ptr<Scorer>> WithAppearance(std::unique_ptr<Scorer> motion,
                                                       const Model& model, const Compute& compute);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_SCORER_H_
