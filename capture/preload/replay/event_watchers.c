// A game's event filter and event watchers. SDL calls them for events that are passed on, and
// input.c for input, so that they see the same when it is recorded and when it is replayed.
#include "capture/preload/replay/event_watchers.h"

#include <string.h>

#include "capture/preload/real.h"
#include "capture/preload/replay/sdl.h"

enum { kMostWatchers = 64 };

typedef int Callback(void* data, union GwEvent* event);

struct Watcher {
  Callback* callback;  // Null for a free place.
  void* data;
};

static struct Watcher filter, watchers[kMostWatchers];

// SDL 3's callbacks give a bool, which sets only the lowest byte.
static bool call(struct Watcher watcher, union GwEvent* event) {
  if (!watcher.callback) return true;
  const int result = watcher.callback(watcher.data, event);
  return (gw_sdl()->version == 2 ? result : result & 0xFF) != 0;
}

// What SDL calls in place of the game's own.
static int unless_input(void* watcher, union GwEvent* event) {
  return !gw_sdl()->passes_on(event) || call(*(struct Watcher*)watcher, event);
}

bool gw_show_to_watchers(union GwEvent* event) {
  if (!call(filter, event)) return false;
  for (int i = 0; i < kMostWatchers; ++i) call(watchers[i], event);
  return true;
}

// For a null callback, a free place.
static struct Watcher* find(Callback* callback, void* data) {
  for (int i = 0; i < kMostWatchers; ++i) {
    if (watchers[i].callback == callback && (!callback || watchers[i].data == data))
      return &watchers[i];
  }
  return NULL;
}

static void remove_watcher(void (*remove)(Callback*, void*), Callback* callback, void* data) {
  struct Watcher* watcher = callback ? find(callback, data) : NULL;
  remove(watcher ? unless_input : callback, watcher ? watcher : data);
  if (watcher) watcher->callback = NULL;
}

// Each has the wider of its types in SDL 2 and SDL 3, as in sdl_hooks.c.
// NOLINTBEGIN(readability-identifier-naming)

GW_EXPORT int SDL_AddEventWatch(Callback* callback, void* data) {
  struct Watcher* watcher = gw_stands_between() && callback ? find(NULL, NULL) : NULL;
  if (!watcher) return GW_REAL(SDL_AddEventWatch)(callback, data);
  *watcher = (struct Watcher){callback, data};
  return GW_REAL(SDL_AddEventWatch)(unless_input, watcher);
}

GW_EXPORT void SDL_DelEventWatch(Callback* callback, void* data) {
  remove_watcher(GW_REAL(SDL_DelEventWatch), callback, data);
}

GW_EXPORT void SDL_RemoveEventWatch(Callback* callback, void* data) {
  remove_watcher(GW_REAL(SDL_RemoveEventWatch), callback, data);
}

GW_EXPORT void SDL_SetEventFilter(Callback* callback, void* data) {
  if (gw_stands_between()) filter = (struct Watcher){callback, data};
  if (filter.callback) callback = unless_input, data = &filter;
  GW_REAL(SDL_SetEventFilter)(callback, data);
}

GW_EXPORT uintptr_t SDL_GetEventFilter(Callback** callback, void** data) {
  if (!filter.callback) return GW_REAL(SDL_GetEventFilter)(callback, data);
  if (callback) *callback = filter.callback;
  if (data) *data = filter.data;
  return true;
}

GW_EXPORT void SDL_Quit(void) {
  GW_REAL(SDL_Quit)();
  filter = (struct Watcher){0};
  memset(watchers, 0, sizeof watchers);
}

// NOLINTEND(readability-identifier-naming)
