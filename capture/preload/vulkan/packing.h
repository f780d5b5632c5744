// The formats of swapchains. sRGB or not, one holds what goes to the screen, so no curve is
// applied.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_PACKING_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_PACKING_H_

#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan_core.h>

// Each has four bytes a pixel. The names begin at the lowest bits.
enum GwPacking { kGwUnknownPacking, kGwRgb8, kGwBgr8, kGwRgb10, kGwBgr10 };

enum GwPacking gw_packing_of(VkFormat format, VkColorSpaceKHR space);

// To one byte for each of four channels. Returns whether blue is the first.
bool gw_unpack(enum GwPacking packing, const void* from, size_t pixels, void* to);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_PACKING_H_
