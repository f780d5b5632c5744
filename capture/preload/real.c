#include "capture/preload/real.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <time.h>

GwLookup* gw_real_dlsym(void) {
  static GwLookup* real;
  if (!real) real = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
  return real;
}

// Wine ends a thread by a signal, and a garbage collector stops one by it. If that came while the
// thread held the loader's lock for us, the game would hang at its next lookup, or as it exits.
static sigset_t hold_signals(void) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  return before;
}

static void release_signals(const sigset_t* before) { pthread_sigmask(SIG_SETMASK, before, NULL); }

#define WITH_SIGNALS_HELD \
  __attribute__((cleanup(release_signals), unused)) const sigset_t before = hold_signals()

const char* gw_file_of(const void* address) {
  WITH_SIGNALS_HELD;
  Dl_info library;
  return dladdr(address, &library) ? library.dli_fname : NULL;
}

static void* opened_by_game;

void gw_look_in(void* library) { opened_by_game = library; }

void* gw_own(const char* name) {
  WITH_SIGNALS_HELD;
  const char* self = gw_file_of(gw_own);
  void* library = self ? dlopen(self, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  return library ? gw_real_dlsym()(library, name) : NULL;
}

// A library that the game opened by itself is not in the global scope.
void* gw_real(const char* name) {
  static const char* const kLibraries[] = {"libGL.so.1",     "libGLX.so.0",    "libEGL.so.1",
                                           "libOpenGL.so.0", "libGLESv2.so.2", "libSDL2-2.0.so.0",
                                           "libSDL3.so.0"};
  WITH_SIGNALS_HELD;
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
