#ifndef GLITCHWATCH_TRAINING_EVIDENCE_CALIBRATION_H_
#define GLITCHWATCH_TRAINING_EVIDENCE_CALIBRATION_H_

#include <span>

#include "models/compute.h"
#include "models/scoring/calibration.h"
#include "models/scoring/evidence.h"
#include "training/footage/footage.h"

namespace glitchwatch {

struct JudgedFrame {
  Score score;  // With its evidence and its signals.
  bool after_cut = false;
  bool learned = false;  // The networks were trained on it.
};

// Runs clean play through the accumulator that streams use, for each span's scale and the heights
// of the events that it would raise. The frames are `interval` seconds apart, and there is at least
// one.
Calibration CalibrateEvidence(std::span<const JudgedFrame> frames, double interval,
                              const Calibration& gray);

// For a detector with no views: has it learn from the training clips, and calibrates its evidence
// on those that were held out. The model has its gray calibration.
absl::Status CompleteDetector(const Footage& footage, const Compute& compute, Model& model);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_EVIDENCE_CALIBRATION_H_
