#ifndef GLITCHWATCH_CAPTURE_LINK_MONOTONIC_CLOCK_H_
#define GLITCHWATCH_CAPTURE_LINK_MONOTONIC_CLOCK_H_

#include <chrono>

namespace glitchwatch {

// The clock of GwMessage::seconds.
inline double MonotonicSeconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_LINK_MONOTONIC_CLOCK_H_
