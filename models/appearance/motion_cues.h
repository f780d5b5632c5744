#ifndef GLITCHWATCH_MODELS_APPEARANCE_MOTION_CUES_H_
#define GLITCHWATCH_MODELS_APPEARANCE_MOTION_CUES_H_

#include <array>

#include "frame/result.h"

namespace glitchwatch {

// What the gray frames say of one frame. All zeros is how clean play looks.
struct MotionCues {
  HeatMap heat;  // The ConvLSTM's chance of a fault. May be empty.
  // On the scales of the model's gray calibration.
  float fault = 0;
  float unfamiliarity = 0;
  float row_jump = 0;
  float judder = 0;

  std::array<float, 4> Numbers() const { return {fault, unfamiliarity, row_jump, judder}; }
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_MOTION_CUES_H_
