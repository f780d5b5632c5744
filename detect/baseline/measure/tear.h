#ifndef GLITCHWATCH_DETECT_BASELINE_MEASURE_TEAR_H_
#define GLITCHWATCH_DETECT_BASELINE_MEASURE_TEAR_H_

#include <array>

#include "detect/baseline/measure/sketch.h"

namespace glitchwatch {

// Whether a band of tonight's frame repeats the frame before while the rest goes on. A tear leaves
// such a band as it wanders, and a warp would explain each of its parts. Both runs must otherwise
// move there. The frame is the third of `tonight`, and its approved frame the second of `approved`.
bool IsTorn(const std::array<const Sketch*, 4>& tonight,
            const std::array<const Sketch*, 3>& approved);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_MEASURE_TEAR_H_
