#include "capture/preload/replay/callers.h"

#include <fnmatch.h>
#include <string.h>

#include "capture/preload/real.h"

// Whole names, since a game's own files may be called anything else.
static const char* const systems[] = {
    // Graphics.
    "libGL.so*", "libGLX*.so*", "libGLdispatch.so*", "libGLESv*", "libOpenGL.so*", "libEGL*.so*",
    "*_dri.so", "libgallium*", "libLLVM*", "libdrm*.so*", "libnvidia-*", "amdvlk*.so",
    "libvulkan.so*", "libvulkan_radeon.so", "libvulkan_intel*.so", "libvulkan_lvp.so",
    "libvulkan_nouveau.so", "libvulkan_virtio.so", "libVkLayer_*",
    // Windows, input and sound.
    "libX11*.so*", "libxcb*.so*", "libwayland-*", "libSDL[23][-._]*", "libSDL[-_]*", "libdbus-*",
    "libudev.so*", "libpulse[-.]*", "libpulsecommon-*", "libpipewire-*", "libasound*.so*",
    "libopenal.so*", "libc.so*",
    // TLS, which checks certificates against the true date.
    "libssl.so*", "libssl3.so", "libcrypto.so*", "libgnutls*.so*", "libmbedtls.so*",
    "libmbedx509.so*", "libwolfssl.so*", "libnss3.so", "libnspr4.so", "libcurl*.so*"};

static bool is_in_game(void* caller) {
  const char* path = gw_file_of(caller);
  if (!path) return true;
  const char* name = basename(path);
  if (!strstr(name, ".so")) return true;
  for (size_t i = 0; i < sizeof systems / sizeof *systems; ++i)
    if (fnmatch(systems[i], name, 0) == 0) return false;
  return true;
}

// dladdr reads all of a library's symbols, and a game that spins on the clock asks from several
// places in turn, so the latest answers are kept.
bool gw_is_game(void* caller) {
  enum { kKept = 32 };
  static _Thread_local void* callers[kKept];
  static _Thread_local bool answers[kKept];
  static _Thread_local unsigned asked;
  for (int i = 0; i < kKept; ++i)
    if (callers[i] == caller) return answers[i];
  const bool answer = is_in_game(caller);
  const unsigned oldest = asked++ % kKept;
  callers[oldest] = caller;
  return answers[oldest] = answer;
}
