#include "capture/preload/replay/sdl.h"

#include <dlfcn.h>

#include "capture/preload/real.h"
#include "capture/preload/settings.h"

static void* library_with(const char* name) {
  Dl_info library;
  void* function = gw_real(name);
  return function && dladdr(function, &library) ? library.dli_fbase : NULL;
}

// An SDL that is built on the next one has both loaded, so a name alone does not tell.
const struct GwSdl* gw_sdl(void) {
  static bool known;
  static const struct GwSdl* sdl;
  void* called = known ? NULL : library_with("SDL_PollEvent");
  if (!called) return sdl;
  if (library_with("SDL_GetTicksNS") == called) {
    sdl = gw_sdl3();
  } else if (library_with("SDL_CreateWindow") == called) {
    sdl = gw_sdl2();
  }
  known = true;
  return sdl;
}

bool gw_stands_between(void) { return gw_mode() != kGwFreely && gw_sdl(); }
