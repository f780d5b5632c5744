#include "capture/preload/vulkan/packing.h"

#include <string.h>

enum GwPacking gw_packing_of(VkFormat format, VkColorSpaceKHR space) {
  // HDR and linear pictures would need a tone curve, and no one curve shows what the player saw.
  if (space != VK_COLOR_SPACE_SRGB_NONLINEAR_KHR && space != VK_COLOR_SPACE_BT709_NONLINEAR_EXT &&
      space != VK_COLOR_SPACE_DISPLAY_P3_NONLINEAR_EXT && space != VK_COLOR_SPACE_PASS_THROUGH_EXT)
    return kGwUnknownPacking;
  switch (format) {
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_R8G8B8A8_SRGB:
    case VK_FORMAT_A8B8G8R8_UNORM_PACK32:
    case VK_FORMAT_A8B8G8R8_SRGB_PACK32:
      return kGwRgb8;
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_B8G8R8A8_SRGB:
      return kGwBgr8;
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
      return kGwRgb10;
    case VK_FORMAT_A2R10G10B10_UNORM_PACK32:
      return kGwBgr10;
    default:
      return kGwUnknownPacking;
  }
}

// The lowest ten bits, times 255 / 1023, rounded.
static uint32_t to_byte(uint32_t bits) { return ((bits & 1023) * 1021 + 2048) >> 12; }

bool gw_unpack(enum GwPacking packing, const void* from, size_t pixels, void* to) {
  if (packing == kGwRgb8 || packing == kGwBgr8) {
    memcpy(to, from, 4 * pixels);
  } else {
    const uint32_t* restrict wide = from;
    uint32_t* restrict narrow = to;
    for (size_t i = 0; i < pixels; ++i)
      narrow[i] = to_byte(wide[i]) | to_byte(wide[i] >> 10) << 8 | to_byte(wide[i] >> 20) << 16;
  }
  return packing == kGwBgr8 || packing == kGwBgr10;
}
