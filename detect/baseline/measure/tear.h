#ifndef GLITCHWATCH_DETECT_BASELINE_MEASURE_TEAR_H_
#define GLITCHWATCH_DETECT_BASELINE_MEASURE_TEAR_H_

#include "detect/baseline/measure/sketch.h"

namespace glitchwatch {

// A frame of one run, after the frame before it.
struct FramePair {
  const Sketch& before;
  const Sketch& after;
};

// Whether a band of tonight's frame repeats the frame before while the rest goes on, though the
// approved run moves there in both of its steps around that moment. A tear leaves such a band as it
// wanders, and a warp would explain each of its parts.
bool IsTorn(const FramePair& tonight, const FramePair& approved_last,
            const FramePair& approved_next);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_MEASURE_TEAR_H_
