#ifndef GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_CALLERS_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_CALLERS_H_

#include <stdbool.h>

#include "capture/preload/settings.h"

// Whether the code at this address is the game's, and not that of a driver or another of the
// system's libraries.
bool gw_is_game(void* caller);

// In a hook: whether its caller is to have the fixed clock.
#define GW_FOR_GAME (gw_mode() != kGwFreely && gw_is_game(__builtin_return_address(0)))

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_CALLERS_H_
