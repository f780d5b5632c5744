#include "capture/preload/replay/callers.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <string.h>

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

bool gw_is_game(void* caller) {
  static _Thread_local void* last_caller;
  static _Thread_local bool last_answer;
  if (caller == last_caller) return last_answer;
  Dl_info library;
  last_caller = caller;
  last_answer = true;
  if (!dladdr(caller, &library) || !library.dli_fname) return true;
  const char* name = basename(library.dli_fname);
  if (!strstr(name, ".so")) return true;
  for (size_t i = 0; last_answer && i < sizeof systems / sizeof *systems; ++i)
    last_answer = fnmatch(systems[i], name, 0) != 0;
  return last_answer;
}
