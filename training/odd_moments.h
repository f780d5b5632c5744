#ifndef GLITCHWATCH_TRAINING_ODD_MOMENTS_H_
#define GLITCHWATCH_TRAINING_ODD_MOMENTS_H_

#include <array>
#include <span>
#include <string>

#include "training/calibrate.h"

namespace glitchwatch {

struct MeasuredClips {
  std::span<const Clip> clips;
  const ClipSignals& signals;  // Of the first of them, as MeasureSignals gives.
};

// A page with the strangest frame of the strangest clips, each with the lines that would leave it
// out.
std::string OddMomentsPage(const Model& model, const std::array<MeasuredClips, 2>& parts);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_ODD_MOMENTS_H_
