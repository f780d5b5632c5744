// One copy of a swapchain's image: by the GPU to memory that the CPU can read, and then to a slot.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_READBACK_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_READBACK_H_

#include "capture/preload/session.h"
#include "capture/preload/vulkan/dispatch.h"
#include "capture/preload/vulkan/packing.h"

// Zero until it is prepared.
struct GwReadback {
  const struct GwDevice* device;
  uint32_t family;
  VkExtent2D size;
  VkCommandPool pool;
  VkCommandBuffer commands;
  VkFence fence;
  VkBuffer buffer;
  VkDeviceMemory memory;
  void* mapped;
  // Of the copy that is under way.
  enum GwPacking packing;
  struct GwFrame frame;
};

// Makes its objects, unless it has them.
VkResult gw_prepare_readback(struct GwReadback* readback, const struct GwDevice* device,
                             const struct GwQueue* queue, VkExtent2D size);
void gw_destroy_readback(struct GwReadback* readback);

// Queues the copy behind the semaphores of `present`, which it uses up. It signals `copied`.
VkResult gw_submit_readback(struct GwReadback* readback, const struct GwQueue* queue, VkImage image,
                            const VkPresentInfoKHR* present, VkSemaphore copied);
// Waits for the GPU, and ends the frame.
void gw_finish_readback(struct GwReadback* readback);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_READBACK_H_
