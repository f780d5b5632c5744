// The layer's place in the loader's chains: each instance and device, with the next layer's
// functions.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_DISPATCH_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_DISPATCH_H_

#include <stdbool.h>
#include <vulkan/vk_layer.h>

#define GW_INSTANCE_FUNCTIONS(X)            \
  X(DestroyInstance)                        \
  X(DestroySurfaceKHR)                      \
  X(GetPhysicalDeviceMemoryProperties)      \
  X(GetPhysicalDeviceQueueFamilyProperties) \
  X(GetPhysicalDeviceSurfaceCapabilitiesKHR)

#define GW_DEVICE_FUNCTIONS(X)    \
  X(AllocateCommandBuffers)       \
  X(AllocateMemory)               \
  X(BeginCommandBuffer)           \
  X(BindBufferMemory)             \
  X(CmdCopyImageToBuffer)         \
  X(CmdPipelineBarrier)           \
  X(CreateBuffer)                 \
  X(CreateCommandPool)            \
  X(CreateFence)                  \
  X(CreateSemaphore)              \
  X(CreateSwapchainKHR)           \
  X(DestroyBuffer)                \
  X(DestroyCommandPool)           \
  X(DestroyDevice)                \
  X(DestroyFence)                 \
  X(DestroySemaphore)             \
  X(DestroySwapchainKHR)          \
  X(DeviceWaitIdle)               \
  X(EndCommandBuffer)             \
  X(FreeMemory)                   \
  X(GetBufferMemoryRequirements)  \
  X(GetDeviceQueue)               \
  X(GetDeviceQueue2)              \
  X(GetSwapchainImagesKHR)        \
  X(InvalidateMappedMemoryRanges) \
  X(MapMemory)                    \
  X(QueuePresentKHR)              \
  X(QueueSubmit)                  \
  X(ResetCommandPool)             \
  X(ResetFences)                  \
  X(WaitForFences)

#define GW_FUNCTION_FIELD(name) PFN_vk##name name;

// The first field of whatever the layer keeps about one of Vulkan's objects.
struct GwEntry {
  const void* key;
  const void* owner;  // For handles that are unique only in their device.
  struct GwEntry* next;
};

// Thread-safe. An entry is valid until it is removed, which Vulkan's own rules keep from racing.
void gw_add_entry(struct GwEntry* entry, const void* key, const void* owner);
void* gw_find_entry(const void* key, const void* owner);
void* gw_remove_entry(const void* key, const void* owner);
// Frees those that are left.
void gw_free_entries_of(const void* owner);

struct GwInstance {
  struct GwEntry entry;
  VkInstance handle;
  bool draws_for_gl;  // It is Mesa's OpenGL on Vulkan.
  PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
  GW_INSTANCE_FUNCTIONS(GW_FUNCTION_FIELD)
};

enum { kGwMostRetired = 256 };

struct GwDevice {
  struct GwEntry entry;
  VkDevice handle;
  VkPhysicalDevice physical;
  const struct GwInstance* instance;
  PFN_vkSetDeviceLoaderData adopt;  // For a command buffer that the loader has not seen made.
  PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
  GW_DEVICE_FUNCTIONS(GW_FUNCTION_FIELD)
  // Nothing tells when a present has done with its semaphore, short of stalling the queue. So those
  // of swapchains that have gone are kept, until many more swapchains have.
  VkSemaphore retired[kGwMostRetired];
  _Atomic uint32_t retirements;
};

struct GwQueue {
  struct GwEntry entry;
  VkQueue handle;
  uint32_t family;
  bool can_copy;
};

// An instance shares its key with its physical devices, and a device with its queues.
static inline const void* gw_key_of(const void* dispatchable) {
  return *(const void* const*)dispatchable;
}

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_DISPATCH_H_
