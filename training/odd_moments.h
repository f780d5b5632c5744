#ifndef GLITCHWATCH_TRAINING_ODD_MOMENTS_H_
#define GLITCHWATCH_TRAINING_ODD_MOMENTS_H_

#include <array>
#include <span>

#include "results/report/pages/odd_moments_page.h"
#include "training/calibrate.h"

namespace glitchwatch {

// The strangest frame of each of the strangest clips.
OddMoments FindOddMoments(const Model& model, const std::array<MeasuredClips, 2>& parts);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_ODD_MOMENTS_H_
