#include "capture/preload/real.h"

#include <dlfcn.h>
#include <stddef.h>
#include <time.h>

GwLookup* gw_real_dlsym(void) {
  static GwLookup* real;
  if (!real) real = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
  return real;
}

static void* opened_by_game;

void gw_look_in(void* library) { opened_by_game = library; }

void* gw_own(const char* name) {
  Dl_info self;
  void* library = dladdr(gw_own, &self) ? dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  return library ? gw_real_dlsym()(library, name) : NULL;
}

// A library that the game opened by itself is not in the global scope.
void* gw_real(const char* name) {
  static const char* const kLibraries[] = {"libGL.so.1",     "libGLX.so.0",    "libEGL.so.1",
                                           "libOpenGL.so.0", "libGLESv2.so.2", "libSDL2-2.0.so.0",
                                           "libSDL3.so.0"};
  void* found = gw_real_dlsym()(RTLD_NEXT, name);
  if (!found && opened_by_game) found = gw_real_dlsym()(opened_by_game, name);
  for (size_t i = 0; !found && i < sizeof kLibraries / sizeof *kLibraries; ++i) {
    void* library = dlopen(kLibraries[i], RTLD_LAZY | RTLD_NOLOAD);
    if (library) found = gw_real_dlsym()(library, name);
  }
  return found;
}

double gw_real_seconds(void) {
  struct timespec now;
  GW_REAL(clock_gettime)(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
