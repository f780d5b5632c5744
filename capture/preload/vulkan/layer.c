// The Vulkan layer's side of version 2 of the loader's interface. capture/link/hook_files.cc has
// its manifest.
#include <stdlib.h>
#include <string.h>

#include "capture/preload/mutator.h"
#include "capture/preload/real.h"
#include "capture/preload/session.h"
#include "capture/preload/vulkan/copier.h"
#include "capture/preload/vulkan/dispatch.h"
#include "capture/preload/vulkan/swapchain.h"

// What the loader has put in a chain for the layers. Those of instances and devices begin alike.
static void* loader_part(const void* chain, VkStructureType type, VkLayerFunction function) {
  const VkLayerInstanceCreateInfo* part = chain;
  while (part && (part->sType != type || part->function != function)) part = part->pNext;
  return (void*)part;
}

static VkResult create_instance(const VkInstanceCreateInfo* wanted,
                                const VkAllocationCallbacks* allocator, VkInstance* handle) {
  VkLayerInstanceCreateInfo* link =
      loader_part(wanted->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
  if (!link) return VK_ERROR_INITIALIZATION_FAILED;
  struct GwInstance* instance = calloc(1, sizeof *instance);
  if (!instance) return VK_ERROR_OUT_OF_HOST_MEMORY;
  const PFN_vkGetInstanceProcAddr next = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  const VkResult result =
      ((PFN_vkCreateInstance)next(NULL, "vkCreateInstance"))(wanted, allocator, handle);
  if (result != VK_SUCCESS) {
    free(instance);
    return result;
  }
  const char* engine = wanted->pApplicationInfo ? wanted->pApplicationInfo->pEngineName : NULL;
  instance->handle = *handle;
  instance->draws_for_gl = engine && strcmp(engine, "mesa zink") == 0;
  instance->GetInstanceProcAddr = next;
#define GW_LOOK_UP(name) instance->name = (PFN_vk##name)next(*handle, "vk" #name);
  GW_INSTANCE_FUNCTIONS(GW_LOOK_UP)
#undef GW_LOOK_UP
  gw_add_entry(&instance->entry, gw_key_of(*handle), NULL);
  return VK_SUCCESS;
}

static void destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator) {
  if (!handle) return;
  struct GwInstance* instance = gw_remove_entry(gw_key_of(handle), NULL);
  instance->DestroyInstance(handle, allocator);
  free(instance);
}

static void destroy_surface(VkInstance handle, VkSurfaceKHR surface,
                            const VkAllocationCallbacks* allocator) {
  const struct GwInstance* instance = gw_find_entry(gw_key_of(handle), NULL);
  if (surface) gw_window_closed((uintptr_t)surface);
  instance->DestroySurfaceKHR(handle, surface, allocator);
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* wanted,
                              const VkAllocationCallbacks* allocator, VkDevice* handle) {
  const VkStructureType type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
  VkLayerDeviceCreateInfo* link = loader_part(wanted->pNext, type, VK_LAYER_LINK_INFO);
  const VkLayerDeviceCreateInfo* data = loader_part(wanted->pNext, type, VK_LOADER_DATA_CALLBACK);
  const struct GwInstance* instance = gw_find_entry(gw_key_of(physical), NULL);
  if (!link || !data || !instance) return VK_ERROR_INITIALIZATION_FAILED;
  struct GwDevice* device = calloc(1, sizeof *device);
  if (!device) return VK_ERROR_OUT_OF_HOST_MEMORY;
  const PFN_vkGetDeviceProcAddr next = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
  const PFN_vkCreateDevice create =
      (PFN_vkCreateDevice)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(instance->handle,
                                                                         "vkCreateDevice");
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  const VkResult result = create(physical, wanted, allocator, handle);
  if (result != VK_SUCCESS) {
    free(device);
    return result;
  }
  *device =
      (struct GwDevice){{0}, *handle, physical, instance, data->u.pfnSetDeviceLoaderData, next};
#define GW_LOOK_UP(name) device->name = (PFN_vk##name)next(*handle, "vk" #name);
  GW_DEVICE_FUNCTIONS(GW_LOOK_UP)
#undef GW_LOOK_UP
  gw_add_entry(&device->entry, gw_key_of(*handle), NULL);
  gw_mutate_device(device);
  return VK_SUCCESS;
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks* allocator) {
  if (!handle) return;
  gw_await_copies();  // Of a swapchain that the game has leaked.
  struct GwDevice* device = gw_remove_entry(gw_key_of(handle), NULL);
  gw_leave_device(device);
  gw_free_entries_of(device);
  if (device->retirements > 0) device->DeviceWaitIdle(handle);
  for (int i = 0; i < kGwMostRetired && device->retired[i]; ++i)
    device->DestroySemaphore(handle, device->retired[i], NULL);
  device->DestroyDevice(handle, allocator);
  free(device);
}

static void note_queue(const struct GwDevice* device, VkQueue handle, uint32_t family) {
  if (!handle || gw_find_entry(handle, device)) return;
  struct GwQueue* queue = malloc(sizeof *queue);
  if (!queue) return;
  uint32_t count = family + 1;
  VkQueueFamilyProperties families[count];
  device->instance->GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
  const VkQueueFlags copying = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
  *queue = (struct GwQueue){{0}, handle, family, (families[family].queueFlags & copying) != 0};
  gw_add_entry(&queue->entry, handle, device);
}

static void get_queue(VkDevice handle, uint32_t family, uint32_t index, VkQueue* queue) {
  const struct GwDevice* device = gw_find_entry(gw_key_of(handle), NULL);
  device->GetDeviceQueue(handle, family, index, queue);
  note_queue(device, *queue, family);
}

static void get_queue_2(VkDevice handle, const VkDeviceQueueInfo2* wanted, VkQueue* queue) {
  const struct GwDevice* device = gw_find_entry(gw_key_of(handle), NULL);
  device->GetDeviceQueue2(handle, wanted, queue);
  note_queue(device, *queue, wanted->queueFamilyIndex);
}

static PFN_vkVoidFunction instance_function(VkInstance handle, const char* name);
static PFN_vkVoidFunction device_function(VkDevice handle, const char* name);

enum Level { kAlways, kOfInstance, kOfDevice };

static const struct Hook {
  const char* name;
  void* function;
  enum Level level;
} hooks[] = {{"vkGetInstanceProcAddr", instance_function, kAlways},
             {"vkCreateInstance", create_instance, kAlways},
             {"vkCreateDevice", create_device, kAlways},
             {"vkDestroyInstance", destroy_instance, kOfInstance},
             {"vkDestroySurfaceKHR", destroy_surface, kOfInstance},
             {"vkGetDeviceProcAddr", device_function, kOfDevice},
             {"vkDestroyDevice", destroy_device, kOfDevice},
             {"vkGetDeviceQueue", get_queue, kOfDevice},
             {"vkGetDeviceQueue2", get_queue_2, kOfDevice},
             {"vkCreateSwapchainKHR", gw_create_swapchain, kOfDevice},
             {"vkDestroySwapchainKHR", gw_destroy_swapchain, kOfDevice},
             {"vkQueuePresentKHR", gw_present, kOfDevice}};

static const struct Hook* hook_named(const char* name) {
  for (size_t i = 0; i < sizeof hooks / sizeof *hooks; ++i) {
    if (strcmp(name, hooks[i].name) == 0) return &hooks[i];
  }
  return NULL;
}

// A function that the layers below do not have stays missing.
static PFN_vkVoidFunction instance_function(VkInstance handle, const char* name) {
  const struct Hook* hook = hook_named(name);
  if (hook && hook->level == kAlways) return hook->function;
  const struct GwInstance* instance = handle ? gw_find_entry(gw_key_of(handle), NULL) : NULL;
  const PFN_vkVoidFunction next = instance ? instance->GetInstanceProcAddr(handle, name) : NULL;
  if (next && gw_mutating_vulkan_hook(name)) return gw_mutating_vulkan_hook(name);
  return next && hook ? (PFN_vkVoidFunction)hook->function : next;
}

static PFN_vkVoidFunction device_function(VkDevice handle, const char* name) {
  const struct Hook* hook = hook_named(name);
  const struct GwDevice* device = handle ? gw_find_entry(gw_key_of(handle), NULL) : NULL;
  const PFN_vkVoidFunction next = device ? device->GetDeviceProcAddr(handle, name) : NULL;
  if (next && gw_mutating_vulkan_hook(name)) return gw_mutating_vulkan_hook(name);
  return next && hook && hook->level == kOfDevice ? (PFN_vkVoidFunction)hook->function : next;
}

// Under a name of its own, since this library is preloaded too, and must not hide the loader's.
GW_EXPORT VkResult glitchwatch_negotiate_layer(VkNegotiateLayerInterface* interface) {
  if (interface->loaderLayerInterfaceVersion < 2) return VK_ERROR_INITIALIZATION_FAILED;
  interface->loaderLayerInterfaceVersion = 2;
  interface->pfnGetInstanceProcAddr = instance_function;
  interface->pfnGetDeviceProcAddr = device_function;
  interface->pfnGetPhysicalDeviceProcAddr = NULL;
  return VK_SUCCESS;
}
