#include "capture/preload/vulkan/swapchain.h"

#include <errno.h>
#include <stdlib.h>

#include "capture/preload/gl/swap.h"
#include "capture/preload/session.h"
#include "capture/preload/vulkan/copier.h"
#include "capture/preload/vulkan/readback.h"

enum { kMostImages = 64, kNoObstacle = -1 };

struct Swapchain {
  struct GwEntry entry;
  VkSurfaceKHR surface;
  VkExtent2D size;
  enum GwPacking packing;
  int obstacle;  // A GwObstacle.
  uint32_t image_count;
  VkImage images[kMostImages];
  // A present may wait on its semaphore until that image is acquired again, so each has its own.
  VkSemaphore copied[kMostImages];
  struct GwReadback readbacks[kGwSlots];  // Each is free whenever its slot is.
};

static int obstacle_to(const struct GwDevice* device, const VkSwapchainCreateInfoKHR* wanted) {
  if (!gw_fits_a_slot(wanted->imageExtent.width, wanted->imageExtent.height)) return kGwTooLarge;
  if (gw_packing_of(wanted->imageFormat, wanted->imageColorSpace) == kGwUnknownPacking)
    return kGwOddFormat;
  VkSurfaceCapabilitiesKHR allowed;
  const VkResult asked = device->instance->GetPhysicalDeviceSurfaceCapabilitiesKHR(
      device->physical, wanted->surface, &allowed);
  const bool closed = asked != VK_SUCCESS ||
                      !(allowed.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) ||
                      (wanted->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) ||
                      wanted->presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
                      wanted->presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR;
  return closed ? kGwProtected : kNoObstacle;
}

VkResult gw_create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR* wanted,
                             const VkAllocationCallbacks* allocator, VkSwapchainKHR* made) {
  const struct GwDevice* device = gw_find_entry(gw_key_of(handle), NULL);
  struct Swapchain* chain = calloc(1, sizeof *chain);
  if (!chain) return VK_ERROR_OUT_OF_HOST_MEMORY;
  chain->surface = wanted->surface;
  chain->size = wanted->imageExtent;
  chain->packing = gw_packing_of(wanted->imageFormat, wanted->imageColorSpace);
  chain->obstacle = obstacle_to(device, wanted);
  VkSwapchainCreateInfoKHR readable = *wanted;
  if (chain->obstacle == kNoObstacle) readable.imageUsage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  // Making one frees the images of the old one that the game does not hold.
  if (wanted->oldSwapchain) gw_await_copies();
  const VkResult result = device->CreateSwapchainKHR(handle, &readable, allocator, made);
  if (result != VK_SUCCESS) {
    free(chain);
    return result;
  }
  device->GetSwapchainImagesKHR(handle, *made, &chain->image_count, NULL);
  if (chain->image_count > kMostImages ||
      device->GetSwapchainImagesKHR(handle, *made, &chain->image_count, chain->images) !=
          VK_SUCCESS)
    chain->obstacle = kGwNoMemory;
  gw_add_entry(&chain->entry, *made, device);
  return VK_SUCCESS;
}

void gw_destroy_swapchain(VkDevice handle, VkSwapchainKHR swapchain,
                          const VkAllocationCallbacks* allocator) {
  struct GwDevice* device = gw_find_entry(gw_key_of(handle), NULL);
  struct Swapchain* chain = gw_remove_entry(swapchain, device);
  if (chain) gw_await_copies();
  device->DestroySwapchainKHR(handle, swapchain, allocator);
  if (!chain) return;
  for (int i = 0; i < kGwSlots; ++i) gw_destroy_readback(&chain->readbacks[i]);
  for (int i = 0; i < kMostImages; ++i) {
    if (!chain->copied[i]) continue;
    VkSemaphore* oldest = &device->retired[device->retirements++ % kGwMostRetired];
    device->DestroySemaphore(handle, *oldest, NULL);
    *oldest = chain->copied[i];
  }
  free(chain);
}

// Puts the copy between what `present` waits for and the present itself. Null if there is none.
static struct GwReadback* start_copy(const struct GwDevice* device, const struct GwQueue* queue,
                                     struct Swapchain* chain, uint32_t image,
                                     VkPresentInfoKHR* present) {
  struct GwFrame frame;
  if (!gw_begin_frame((uintptr_t)chain->surface, (int64_t)chain->size.width * chain->size.height,
                      true, &frame))
    return NULL;
  if (chain->obstacle != kNoObstacle || !queue || !queue->can_copy) {
    gw_refuse_frame(&frame, chain->obstacle != kNoObstacle ? chain->obstacle : kGwProtected);
    return NULL;
  }
  struct GwReadback* readback = &chain->readbacks[frame.message.slot];
  VkSemaphore* copied = &chain->copied[image];
  const VkSemaphoreCreateInfo plain = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
  VkResult result =
      *copied ? VK_SUCCESS : device->CreateSemaphore(device->handle, &plain, NULL, copied);
  if (result == VK_SUCCESS) result = gw_prepare_readback(readback, device, queue, chain->size);
  if (result == VK_SUCCESS)
    result = gw_submit_readback(readback, queue, chain->images[image], present, *copied);
  if (result != VK_SUCCESS) {
    // A lost device is the game's to find, from its own present.
    result == VK_ERROR_DEVICE_LOST ? gw_lose_frame(&frame) : gw_refuse_frame(&frame, kGwNoMemory);
    return NULL;
  }
  present->waitSemaphoreCount = 1;
  present->pWaitSemaphores = copied;
  readback->packing = chain->packing;
  readback->frame = frame;
  return readback;
}

VkResult gw_present(VkQueue queue, const VkPresentInfoKHR* wanted) {
  const struct GwDevice* device = gw_find_entry(gw_key_of(queue), NULL);
  if (device->instance->draws_for_gl && gw_has_swapped_gl())
    return device->QueuePresentKHR(queue, wanted);
  const int error = errno;
  VkPresentInfoKHR present = *wanted;
  // The largest goes first, so that a panel that is presented with it never has a turn.
  const uint32_t count = wanted->swapchainCount;
  struct Swapchain* chains[count];
  uint32_t largest = 0;
  int64_t largest_area = 0;
  for (uint32_t i = 0; i < count; ++i) {
    chains[i] = gw_find_entry(wanted->pSwapchains[i], device);
    const int64_t area = chains[i] ? (int64_t)chains[i]->size.width * chains[i]->size.height : 0;
    if (area > largest_area) largest = i, largest_area = area;
  }
  struct GwReadback* waited_for[count];
  uint32_t waits = 0;
  for (uint32_t turn = 0; turn < count; ++turn) {
    const uint32_t i = (largest + turn) % count;
    struct GwReadback* readback = chains[i]
                                      ? start_copy(device, gw_find_entry(queue, device), chains[i],
                                                   wanted->pImageIndices[i], &present)
                                      : NULL;
    if (readback && (readback->frame.at_once || !gw_copy_later(readback)))
      waited_for[waits++] = readback;
  }
  errno = error;
  const VkResult result = device->QueuePresentKHR(queue, &present);
  for (uint32_t i = 0; i < waits; ++i) gw_finish_readback(waited_for[i]);
  return result;
}
