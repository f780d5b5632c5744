#ifndef GLITCHWATCH_MODELS_SCORING_DETECTORS_H_
#define GLITCHWATCH_MODELS_SCORING_DETECTORS_H_

#include <memory>
#include <span>
#include <string_view>

#include "models/compute.h"
#include "models/model.h"
#include "models/scoring/scorer.h"

namespace glitchwatch {

// What turns a model's frames into evidence. Model files name it, so a name and a version never
// change meaning.
struct Detector {
  std::string_view name;
  int version;
  bool has_views;  // Its models have an Appearance.
  // Adds to what the ConvLSTM's scorer gives. Null if there is nothing to add.
  absl::StatusOr<std::unique_ptr<Scorer>> (*extend)(std::unique_ptr<Scorer> motion,
                                                    const Model& model, const Compute& compute);
};

std::span<const Detector> DetectorTable();

const Detector& DetectorOf(const Model& model);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SCORING_DETECTORS_H_
