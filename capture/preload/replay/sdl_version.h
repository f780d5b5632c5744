// SDL 2 and SDL 3 give the same names to functions and events that differ, so each has a file of
// its own, behind this one description.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_SDL_VERSION_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_SDL_VERSION_H_

#include <stdbool.h>
#include <stddef.h>

#include "capture/link/messages.h"

// Room for an SDL_Event of either version.
union GwEvent {
  uint32_t type;
  uint64_t words[16];
};

enum GwEventUse { kGwAsInput, kGwPassOn, kGwWithhold };

struct GwSdl {
  int version;
  size_t event_bytes;
  // Takes SDL's next event. False if there is none.
  bool (*poll)(union GwEvent* event);
  // Whether the game gets SDL's event as it is: it is neither input nor withheld.
  bool (*passes_on)(const union GwEvent* event);
  // Fills in `input` for a player's input.
  enum GwEventUse (*sort)(union GwEvent* event, struct GwInput* input);
  // Of null: an event that asks the game to draw.
  void (*make_event)(const struct GwInput* input, union GwEvent* event);
  // The SDL_Window that input is for, or null.
  void* (*window)(void);
  // Plugs in a controller for the game to find and open. False if it is too soon.
  bool (*attach_pad)(void);
};

const struct GwSdl* gw_sdl2(void);
const struct GwSdl* gw_sdl3(void);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_SDL_VERSION_H_
