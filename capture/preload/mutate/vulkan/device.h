// What the mutator keeps of a Vulkan device.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_VULKAN_DEVICE_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_VULKAN_DEVICE_H_

#include <pthread.h>

#include "capture/preload/vulkan/dispatch.h"

#define GW_MUTATED_FUNCTIONS(X) \
  X(CmdBindPipeline)            \
  X(CmdDraw)                    \
  X(CmdDrawIndexed)             \
  X(CmdDrawIndexedIndirect)     \
  X(CmdDrawIndirect)            \
  X(CmdExecuteCommands)         \
  X(CreateGraphicsPipelines)    \
  X(CreateShaderModule)         \
  X(DestroyPipeline)            \
  X(DestroyShaderModule)        \
  X(FreeCommandBuffers)         \
  X(QueueSubmit2)

enum { kGwBuckets = 4096 };

// The first field of what is kept about a shader, a pipeline or a command buffer. Objects of two
// types may have one handle.
struct GwObject {
  VkObjectType type;
  const void* handle;
  struct GwObject* next;
};

// The arguments of recorded draw calls lie in one buffer, which command buffers take in pages.
enum { kGwPages = 4096, kGwPageBytes = 8192 };

struct GwMutatedDevice {
  struct GwEntry entry;
  const struct GwDevice* device;
  GW_MUTATED_FUNCTIONS(GW_FUNCTION_FIELD)
  VkBuffer arguments;
  VkDeviceMemory memory;
  char* mapped;  // Null if there was no memory for it, and then nothing is broken.

  pthread_mutex_t mutex;  // For what follows.
  struct GwObject* objects[kGwBuckets];
  int free_pages[kGwPages];
  int free_page_count;
  _Atomic uint32_t pipelines_made;
};

// Of a device, or of one of its queues or command buffers.
struct GwMutatedDevice* gw_mutated_device(const void* dispatchable);

// Thread-safe. An object is from malloc, and is freed with its device unless it has been removed.
void gw_add_object(struct GwMutatedDevice* device, struct GwObject* object, VkObjectType type,
                   const void* handle);
void* gw_find_object(struct GwMutatedDevice* device, VkObjectType type, const void* handle);
void* gw_remove_object(struct GwMutatedDevice* device, VkObjectType type, const void* handle);

// Thread-safe. -1 if there is none.
int gw_take_page(struct GwMutatedDevice* device);
void gw_free_page(struct GwMutatedDevice* device, int page);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_VULKAN_DEVICE_H_
