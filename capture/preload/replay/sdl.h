#ifndef GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_SDL_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_SDL_H_

#include "capture/preload/replay/sdl_version.h"

// The one that the game calls. Null if it has none, or SDL 1.
const struct GwSdl* gw_sdl(void);

// Whether input is being recorded or replayed through it.
bool gw_stands_between(void);

// In a hook: calls SDL's own function unless input is being recorded or replayed.
#define GW_PASS(function, ...) \
  if (!gw_stands_between()) return GW_REAL(function)(__VA_ARGS__)

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_SDL_H_
