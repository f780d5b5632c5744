#include "capture/preload/replay/sdl.h"

#include <string.h>

#include "capture/preload/real.h"
#include "capture/preload/settings.h"

static const char* library_with(const char* name) {
  void* function = gw_real(name);
  return function ? gw_file_of(function) : NULL;
}

static bool is_in(const char* library, const char* name) {
  const char* found = library_with(name);
  return found && strcmp(found, library) == 0;
}

// An SDL that is built on the next one has both loaded, so a name alone does not tell.
const struct GwSdl* gw_sdl(void) {
  static bool known;
  static const struct GwSdl* sdl;
  const char* called = known ? NULL : library_with("SDL_PollEvent");
  if (!called) return sdl;
  if (is_in(called, "SDL_GetTicksNS")) {
    sdl = gw_sdl3();
  } else if (is_in(called, "SDL_CreateWindow")) {
    sdl = gw_sdl2();
  }
  known = true;
  return sdl;
}

bool gw_stands_between(void) { return gw_mode() != kGwFreely && gw_sdl(); }
