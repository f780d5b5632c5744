// A game that opens OpenGL or SDL by itself, as those in C# and Java do, gets our functions too.
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#include "capture/preload/gl/checks.h"
#include "capture/preload/gl/swap_hooks.h"
#include "capture/preload/mutator.h"
#include "capture/preload/real.h"
#include "capture/preload/settings.h"

// One SDL may be built on the next, and must get that one's own functions.
static bool is_sdl(void* caller) {
  const char* path = gw_file_of(caller);
  return path && strstr(basename(path), "SDL");
}

__attribute__((noinline)) static void* sdl_function(void* library, const char* name) {
  void* hook = gw_own(name);
  void* found = gw_real_dlsym()(library, name);
  if (!found || !hook || found == hook) return found;
  gw_look_in(library);
  return hook;
}

GW_EXPORT void* dlsym(void* handle, const char* name) {
  if (handle != RTLD_NEXT && gw_gl_hook(name))
    return gw_real_dlsym()(handle, name) ? gw_gl_hook(name) : NULL;
  if (handle != RTLD_NEXT && gw_is_checked(name))
    return gw_checked_function(gw_real_dlsym(), handle, name);
  if (handle != RTLD_NEXT && gw_mutating_gl_hook(name) &&
      gw_real_dlsym()(handle, name) == gw_real(name))
    return gw_real(name) ? gw_mutating_gl_hook(name) : NULL;
  if (handle != RTLD_NEXT && handle != RTLD_DEFAULT && strncmp(name, "SDL_", 4) == 0 &&
      gw_mode() != kGwFreely && !is_sdl(__builtin_return_address(0)))
    return sdl_function(handle, name);
  // What RTLD_NEXT finds depends on the return address, so this must compile to a jump.
  return gw_real_dlsym()(handle, name);
}
