// Where the library for `mutate` differs from that for `watch`. The first has these from mutate/,
// and the second from no_mutator.c.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATOR_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATOR_H_

#include <stdbool.h>

struct GwDevice;

// Whether the next frame is to be drawn at the same moment as the last.
bool gw_is_clock_held(void);

// What takes the place of that function of the system's OpenGL, or of a Vulkan device. Else null.
void* gw_mutating_gl_hook(const char* name);
void* gw_mutating_vulkan_hook(const char* name);

void gw_mutate_device(const struct GwDevice* device);
void gw_leave_device(const struct GwDevice* device);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATOR_H_
