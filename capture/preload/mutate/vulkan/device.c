#include "capture/preload/mutate/vulkan/device.h"

#include <stdlib.h>

#include "capture/preload/mutator.h"

// The owner of our entries, beside the layer's own under the same keys.
static const char kMutator = 0;

struct GwMutatedDevice* gw_mutated_device(const void* dispatchable) {
  return gw_find_entry(gw_key_of(dispatchable), &kMutator);
}

static void make_arguments(struct GwMutatedDevice* mutated) {
  const struct GwDevice* device = mutated->device;
  const VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = (VkDeviceSize)kGwPages * kGwPageBytes,
                                     .usage = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
  if (device->CreateBuffer(device->handle, &buffer, NULL, &mutated->arguments)) return;
  VkMemoryRequirements needs;
  device->GetBufferMemoryRequirements(device->handle, mutated->arguments, &needs);
  VkPhysicalDeviceMemoryProperties memories;
  device->instance->GetPhysicalDeviceMemoryProperties(device->physical, &memories);
  VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size};
  // Vulkan promises such a type for every buffer.
  const VkFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  while (!(needs.memoryTypeBits >> memory.memoryTypeIndex & 1) ||
         (memories.memoryTypes[memory.memoryTypeIndex].propertyFlags & wanted) != wanted)
    ++memory.memoryTypeIndex;
  if (device->AllocateMemory(device->handle, &memory, NULL, &mutated->memory) ||
      device->BindBufferMemory(device->handle, mutated->arguments, mutated->memory, 0) ||
      device->MapMemory(device->handle, mutated->memory, 0, VK_WHOLE_SIZE, 0,
                        (void**)&mutated->mapped))
    return;
  for (int page = kGwPages - 1; page >= 0; --page) gw_free_page(mutated, page);
}

void gw_mutate_device(const struct GwDevice* device) {
  struct GwMutatedDevice* mutated = calloc(1, sizeof *mutated);
  if (!mutated) abort();
  mutated->device = device;
  pthread_mutex_init(&mutated->mutex, NULL);
#define GW_LOOK_UP(name) \
  mutated->name = (PFN_vk##name)device->GetDeviceProcAddr(device->handle, "vk" #name);
  GW_MUTATED_FUNCTIONS(GW_LOOK_UP)
#undef GW_LOOK_UP
  if (!mutated->QueueSubmit2) {
    mutated->QueueSubmit2 =
        (PFN_vkQueueSubmit2)device->GetDeviceProcAddr(device->handle, "vkQueueSubmit2KHR");
  }
  // Mesa's OpenGL on Vulkan is broken as OpenGL.
  if (!device->instance->draws_for_gl) make_arguments(mutated);
  gw_add_entry(&mutated->entry, gw_key_of(device->handle), &kMutator);
}

void gw_leave_device(const struct GwDevice* device) {
  struct GwMutatedDevice* mutated = gw_remove_entry(gw_key_of(device->handle), &kMutator);
  device->DestroyBuffer(device->handle, mutated->arguments, NULL);
  device->FreeMemory(device->handle, mutated->memory, NULL);
  for (int i = 0; i < kGwBuckets; ++i) {
    for (struct GwObject *object = mutated->objects[i], *next; object; object = next) {
      next = object->next;
      free(object);
    }
  }
  free(mutated);
}

static struct GwObject** link_to_object(struct GwMutatedDevice* device, VkObjectType type,
                                        const void* handle) {
  struct GwObject** link =
      &device->objects[((uintptr_t)handle * 0x9E3779B97F4A7C15U >> 32) % kGwBuckets];
  while (*link && ((*link)->handle != handle || (*link)->type != type)) link = &(*link)->next;
  return link;
}

void gw_add_object(struct GwMutatedDevice* device, struct GwObject* object, VkObjectType type,
                   const void* handle) {
  *object = (struct GwObject){type, handle};
  pthread_mutex_lock(&device->mutex);
  *link_to_object(device, type, handle) = object;
  pthread_mutex_unlock(&device->mutex);
}

void* gw_find_object(struct GwMutatedDevice* device, VkObjectType type, const void* handle) {
  pthread_mutex_lock(&device->mutex);
  struct GwObject* object = *link_to_object(device, type, handle);
  pthread_mutex_unlock(&device->mutex);
  return object;
}

void* gw_remove_object(struct GwMutatedDevice* device, VkObjectType type, const void* handle) {
  pthread_mutex_lock(&device->mutex);
  struct GwObject** link = link_to_object(device, type, handle);
  struct GwObject* object = *link;
  if (object) *link = object->next;
  pthread_mutex_unlock(&device->mutex);
  return object;
}

int gw_take_page(struct GwMutatedDevice* device) {
  pthread_mutex_lock(&device->mutex);
  const int page = device->free_page_count ? device->free_pages[--device->free_page_count] : -1;
  pthread_mutex_unlock(&device->mutex);
  return page;
}

void gw_free_page(struct GwMutatedDevice* device, int page) {
  pthread_mutex_lock(&device->mutex);
  device->free_pages[device->free_page_count++] = page;
  pthread_mutex_unlock(&device->mutex);
}
