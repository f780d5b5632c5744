#ifndef GLITCHWATCH_MODELS_SCORING_DETECTORS_H_
#define GLITCHWATCH_MODELS_SCORING_DETECTORS_H_

#include <memory>
#include <span>
#include <string_view>

#include "models/compute.h"
#include "models/model.h"
#include "models/scoring/evidence.h"
#include "models/scoring/scorer.h"

namespace glitchwatch {

// What turns a model's frames into evidence. Model files name it, so a name and a version never
// change meaning.
struct Detector {
  std::string_view name;
  int version;
  // Wraps the ConvLSTM's scorer in one that sets each RawScore's `evidence`. Null if there is
  // nothing to add.
  absl::StatusOr<std::unique_ptr<Scorer>> (*extend)(std::unique_ptr<Scorer> motion,
                                                    const Model& model,
                                                    const Compute& compute) = nullptr;
  // Learns from clean frames at the ConvLSTM's size, and keeps that in the model's `weights`. May
  // be null.
  absl::Status (*learn)(std::span<const Image* const> frames, Model& model) = nullptr;
  // Its models have an Appearance and get frames in colour, and `train` runs the comparator's
  // course.
  bool has_views = false;
};

std::span<const Detector> DetectorTable();

const Detector& ComparatorDetector();

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SCORING_DETECTORS_H_
