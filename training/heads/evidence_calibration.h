#ifndef GLITCHWATCH_TRAINING_HEADS_EVIDENCE_CALIBRATION_H_
#define GLITCHWATCH_TRAINING_HEADS_EVIDENCE_CALIBRATION_H_

#include <span>

#include "models/scoring/calibration.h"
#include "models/scoring/evidence.h"

namespace glitchwatch {

struct JudgedFrame {
  Score score;  // With its evidence and its signals.
  bool after_cut = false;
};

// Runs clean play through the accumulator that streams use: once for each span's scale, and once
// for the heights of the events that it would raise. The frames are `interval` seconds apart, and
// there is at least one.
Calibration CalibrateEvidence(std::span<const JudgedFrame> frames, double interval,
                              const Calibration& gray);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_HEADS_EVIDENCE_CALIBRATION_H_
