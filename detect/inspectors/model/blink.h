#ifndef GLITCHWATCH_DETECT_INSPECTORS_MODEL_BLINK_H_
#define GLITCHWATCH_DETECT_INSPECTORS_MODEL_BLINK_H_

#include <array>
#include <cstdint>

#include "frame/image.h"

namespace glitchwatch {

// Tells a picture that drops out for a moment from a cut through black: after a blink the same
// picture is back. All zeros at first.
struct Blink {
  enum class Step : uint8_t { kNone, kDroppedOut, kBack };

  std::array<double, 12> before;  // The last picture that was not blank, as 4x3 levels.
  double pace;                    // How far that was from the one before it.
  double blank_seconds;
  double drop;  // How far it fell, while it may be a blink.

  Step Add(const Image& picture, double elapsed);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_MODEL_BLINK_H_
