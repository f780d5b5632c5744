// A thread that finishes readbacks in order, so that the game's own never waits for the GPU and
// never touches a pixel.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_COPIER_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_COPIER_H_

#include "capture/preload/vulkan/readback.h"

// False if there can be no thread, and the caller must finish it.
bool gw_copy_later(struct GwReadback* readback);

// Waits for those that have been given so far.
void gw_await_copies(void);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_COPIER_H_
