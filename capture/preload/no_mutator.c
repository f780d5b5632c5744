#include <stddef.h>

#include "capture/preload/mutator.h"

bool gw_is_clock_held(void) { return false; }

void* gw_mutating_gl_hook(const char* name) { return (void)name, NULL; }
void* gw_mutating_vulkan_hook(const char* name) { return (void)name, NULL; }

void gw_mutate_device(const struct GwDevice* device) { (void)device; }
void gw_leave_device(const struct GwDevice* device) { (void)device; }
