#ifndef GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_SCORER_H_
#define GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_SCORER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "models/compute.h"
#include "models/model.h"
#include "models/scoring/scorer.h"

namespace glitchwatch {

// Whether the ConvLSTM's log-odds make a frame worth comparing with the views out of its turn.
inline bool IsDoubted(float motion_fault) { return motion_fault > 0; }

// Adds the comparator's evidence to `motion`'s scores, for each frame in colour whose turn it is or
// that is doubted. On a GPU it is as WithDeviceComparator.
absl::StatusOr<std::unique_ptr<Scorer>> WithComparator(std::unique_ptr<Scorer> motion,
                                                       const Model& model, const Compute& compute);

// The same for every frame in colour, in batches on the device. It fails if the device's evidence
// for a made-up picture is not the CPU's.
absl::StatusOr<std::unique_ptr<Scorer>> WithDeviceComparator(std::unique_ptr<Scorer> motion,
                                                             const Model& model,
                                                             const Compute& compute);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_SCORER_H_
