// What takes the place of Vulkan's functions for swapchains.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_SWAPCHAIN_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_SWAPCHAIN_H_

#include <vulkan/vulkan_core.h>

VkResult gw_create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR* wanted,
                             const VkAllocationCallbacks* allocator, VkSwapchainKHR* made);
void gw_destroy_swapchain(VkDevice handle, VkSwapchainKHR swapchain,
                          const VkAllocationCallbacks* allocator);
VkResult gw_present(VkQueue queue, const VkPresentInfoKHR* wanted);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_VULKAN_SWAPCHAIN_H_
