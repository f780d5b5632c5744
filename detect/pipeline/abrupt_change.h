#ifndef GLITCHWATCH_DETECT_PIPELINE_ABRUPT_CHANGE_H_
#define GLITCHWATCH_DETECT_PIPELINE_ABRUPT_CHANGE_H_

#include "detect/inspectors/picture_facts.h"

namespace glitchwatch {

// After such a change, the last comparison with the views no longer holds.
inline bool IsAbrupt(const Image& picture, const Image& previous) {
  constexpr double kGrayLevels = 16;
  return MeanChange(picture, previous) > kGrayLevels;
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_PIPELINE_ABRUPT_CHANGE_H_
