// The functions whose names SDL 2 and SDL 3 share. Each is declared with the wider of its two
// types, which on x86-64 serves the callers of both and passes either's result through whole.
#include <limits.h>
#include <string.h>

#include "capture/preload/real.h"
#include "capture/preload/replay/devices.h"
#include "capture/preload/replay/input.h"

enum { kAddEvent, kPeekEvent, kGetEvent };

// SDL 2 gives whole numbers, and SDL 3 floats.
static void give_place(void* x, void* y, int given_x, int given_y) {
  const int whole[] = {given_x, given_y};
  const float real[] = {(float)given_x, (float)given_y};
  const char* both = gw_sdl()->version == 2 ? (const void*)whole : real;
  if (x) memcpy(x, both, 4);
  if (y) memcpy(y, both + 4, 4);
}

// NOLINTBEGIN(readability-identifier-naming)

GW_EXPORT void SDL_PumpEvents(void) {
  gw_stands_between() ? gw_gather_events() : GW_REAL(SDL_PumpEvents)();
}

GW_EXPORT int SDL_PollEvent(void* event) {
  GW_PASS(SDL_PollEvent, event);
  gw_gather_events();
  return gw_take_events(event, 1, event != NULL, 0, UINT32_MAX);
}

GW_EXPORT int SDL_PeepEvents(void* events, int most, int action, uint32_t least,
                             uint32_t greatest) {
  if (!gw_stands_between() || action == kAddEvent)
    return GW_REAL(SDL_PeepEvents)(events, most, action, least, greatest);
  return gw_take_events(events, events ? most : INT_MAX, events && action == kGetEvent, least,
                        greatest);
}

GW_EXPORT int SDL_HasEvents(uint32_t least, uint32_t greatest) {
  GW_PASS(SDL_HasEvents, least, greatest);
  return gw_take_events(NULL, 1, false, least, greatest);
}

GW_EXPORT int SDL_HasEvent(uint32_t type) { return SDL_HasEvents(type, type); }

// Input comes only with frames, so a game that waits for it is asked to draw one.
GW_EXPORT int SDL_WaitEvent(void* event) {
  GW_PASS(SDL_WaitEvent, event);
  if (SDL_PollEvent(event) || !event) return 1;
  union GwEvent draw = {.words = {0}};
  gw_sdl()->make_event(NULL, &draw);
  memcpy(event, &draw, gw_sdl()->event_bytes);
  return 1;
}

GW_EXPORT int SDL_WaitEventTimeout(void* event, int wait) {
  GW_PASS(SDL_WaitEventTimeout, event, wait);
  return SDL_WaitEvent(event);
}

// The window seems to have the focus always, or the game would pause on one run and not another.
GW_EXPORT uint64_t SDL_GetWindowFlags(void* window) {
  enum { kInputFocus = 0x200, kMouseFocus = 0x400 };
  return GW_REAL(SDL_GetWindowFlags)(window) |
         (gw_stands_between() ? kInputFocus | kMouseFocus : 0);
}

GW_EXPORT void* SDL_GetKeyboardFocus(void) {
  return gw_stands_between() ? gw_sdl()->window() : GW_REAL(SDL_GetKeyboardFocus)();
}

GW_EXPORT void* SDL_GetMouseFocus(void) {
  return gw_stands_between() ? gw_sdl()->window() : GW_REAL(SDL_GetMouseFocus)();
}

GW_EXPORT const uint8_t* SDL_GetKeyboardState(int* count) {
  GW_PASS(SDL_GetKeyboardState, count);
  if (count) *count = kGwKeys;
  return gw_devices()->keys;
}

GW_EXPORT int SDL_GetModState(void) {
  return gw_stands_between() ? gw_devices()->modifiers : GW_REAL(SDL_GetModState)();
}

GW_EXPORT uint32_t SDL_GetMouseState(void* x, void* y) {
  GW_PASS(SDL_GetMouseState, x, y);
  give_place(x, y, gw_devices()->x, gw_devices()->y);
  return gw_devices()->buttons;
}

void SDL_GetWindowPosition(void* window, int* x, int* y);

// On the desktop, wherever the window is this time.
GW_EXPORT uint32_t SDL_GetGlobalMouseState(void* x, void* y) {
  GW_PASS(SDL_GetGlobalMouseState, x, y);
  int left = 0;
  int top = 0;
  void* window = gw_sdl()->window();
  if (window) GW_REAL(SDL_GetWindowPosition)(window, &left, &top);
  give_place(x, y, left + gw_devices()->x, top + gw_devices()->y);
  return gw_devices()->buttons;
}

GW_EXPORT uint32_t SDL_GetRelativeMouseState(void* x, void* y) {
  GW_PASS(SDL_GetRelativeMouseState, x, y);
  struct GwDevices* devices = gw_devices();
  give_place(x, y, devices->moved_x, devices->moved_y);
  devices->moved_x = devices->moved_y = 0;
  return devices->buttons;
}

// NOLINTEND(readability-identifier-naming)
