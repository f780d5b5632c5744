#ifndef GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_EVENT_WATCHERS_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_EVENT_WATCHERS_H_

#include "capture/preload/replay/sdl_version.h"

// Shows an event of input to the game's filter and its watchers, as SDL does before it queues one.
// Returns whether the filter keeps it.
bool gw_show_to_watchers(union GwEvent* event);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_EVENT_WATCHERS_H_
