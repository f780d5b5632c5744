#ifndef GLITCHWATCH_FRAME_REST_H_
#define GLITCHWATCH_FRAME_REST_H_

namespace glitchwatch {

// For how many seconds a game's picture may rest merely because of how it is played, as while a
// script waits or the explorer tries a menu's keys.
struct Rest {
  int still = 0;
  int nearly_still = 0;  // With only something small in motion.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_FRAME_REST_H_
