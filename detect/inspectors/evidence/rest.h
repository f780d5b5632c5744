#ifndef GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_REST_H_
#define GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_REST_H_

#include <cstdint>

#include "frame/image.h"

namespace glitchwatch {

// Follows a picture that stands still, which the ConvLSTM may take for a stale one. All zeros at
// first.
struct Rest {
  enum class Step : uint8_t {
    kMoving,
    kStill,
    kSettling,  // There has just been a cut to a still screen, as when a level has loaded.
  };

  double cut;   // 1 if the last frame was one.
  double left;  // Seconds of settling.

  // `previous` may be null.
  Step Add(const Image& picture, const Image* previous, double elapsed);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_REST_H_
