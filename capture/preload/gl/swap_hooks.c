// Catches the swap of buffers under GLX and EGL, however the game or its libraries find it.
#include "capture/preload/gl/swap_hooks.h"

#include <string.h>

#include "capture/preload/gl/checks.h"
#include "capture/preload/gl/swap.h"
#include "capture/preload/mutator.h"
#include "capture/preload/real.h"

// NOLINTBEGIN(readability-identifier-naming)
GW_EXPORT void glXSwapBuffers(void* display, unsigned long drawable);
GW_EXPORT void* glXGetProcAddress(const char* name);
GW_EXPORT void* glXGetProcAddressARB(const char* name);
GW_EXPORT unsigned eglSwapBuffers(void* display, void* surface);
GW_EXPORT void* eglGetProcAddress(const char* name);
void* glXGetCurrentContext(void);
void glXQueryDrawable(void* display, unsigned long drawable, int attribute, int* value);
void* eglGetCurrentContext(void);
unsigned eglQuerySurface(void* display, void* surface, int attribute, int* value);
// NOLINTEND(readability-identifier-naming)

enum { kGlxWidth = 0x801D, kGlxHeight = 0x801E, kEglHeight = 0x3056, kEglWidth = 0x3057 };

static struct GwSurface describe_glx(const struct GwWindow* window) {
  struct GwSurface surface = {GW_REAL(glXGetCurrentContext)(), GW_REAL(glXGetProcAddressARB)};
  GW_REAL(glXQueryDrawable)(window->display, window->id, kGlxWidth, &surface.width);
  GW_REAL(glXQueryDrawable)(window->display, window->id, kGlxHeight, &surface.height);
  return surface;
}

static struct GwSurface describe_egl(const struct GwWindow* window) {
  void* handle = (void*)window->id;  // NOLINT(performance-no-int-to-ptr)
  struct GwSurface surface = {GW_REAL(eglGetCurrentContext)(), GW_REAL(eglGetProcAddress)};
  GW_REAL(eglQuerySurface)(window->display, handle, kEglWidth, &surface.width);
  GW_REAL(eglQuerySurface)(window->display, handle, kEglHeight, &surface.height);
  return surface;
}

void glXSwapBuffers(void* display, unsigned long drawable) {
  gw_on_gl_swap(&(struct GwWindow){drawable, display, describe_glx});
  GW_REAL(glXSwapBuffers)(display, drawable);
}

// Wine swaps by this, for a window inside another.
static int64_t swap_at_count(void* display, unsigned long drawable, int64_t target, int64_t divisor,
                             int64_t remainder) {
  gw_on_gl_swap(&(struct GwWindow){drawable, display, describe_glx});
  __typeof__(&swap_at_count) swap = GW_REAL(glXGetProcAddressARB)("glXSwapBuffersMscOML");
  return swap(display, drawable, target, divisor, remainder);
}

unsigned eglSwapBuffers(void* display, void* surface) {
  gw_on_gl_swap(&(struct GwWindow){(uintptr_t)surface, display, describe_egl});
  return GW_REAL(eglSwapBuffers)(display, surface);
}

// Damage is only a hint, so a whole swap does as well.
static unsigned swap_with_damage(void* display, void* surface, const int* boxes, int count) {
  (void)boxes, (void)count;
  return eglSwapBuffers(display, surface);
}

void* gw_gl_hook(const char* name) {
  static const struct {
    const char* name;
    void* hook;
  } kHooks[] = {{"glXSwapBuffers", glXSwapBuffers},
                {"glXSwapBuffersMscOML", swap_at_count},
                {"glXGetProcAddress", glXGetProcAddress},
                {"glXGetProcAddressARB", glXGetProcAddressARB},
                {"eglSwapBuffers", eglSwapBuffers},
                {"eglSwapBuffersWithDamageKHR", swap_with_damage},
                {"eglSwapBuffersWithDamageEXT", swap_with_damage},
                {"eglGetProcAddress", eglGetProcAddress}};
  for (size_t i = 0; i < sizeof kHooks / sizeof *kHooks; ++i) {
    if (strcmp(name, kHooks[i].name) == 0) return kHooks[i].hook;
  }
  return NULL;
}

typedef void* GetProcAddress(const char* name);

static void* find_by(void* get_address, const char* name) {
  return ((GetProcAddress*)get_address)(name);
}

static void* look_up(GetProcAddress* get_address, const char* name) {
  if (gw_is_checked(name)) return gw_checked_function(find_by, get_address, name);
  void* found = get_address(name);
  void* hook = gw_gl_hook(name) ? gw_gl_hook(name) : gw_mutating_gl_hook(name);
  return found && hook ? hook : found;
}

void* glXGetProcAddress(const char* name) { return glXGetProcAddressARB(name); }
void* glXGetProcAddressARB(const char* name) {
  return look_up(GW_REAL(glXGetProcAddressARB), name);
}
void* eglGetProcAddress(const char* name) { return look_up(GW_REAL(eglGetProcAddress), name); }
