// presents FRAMES [WORD...]: shows so many frames through Vulkan, 30 a second. Pixel (x, y) of
// frame n is (x + n, y, n) in 256ths. The words:
//   srgb, ten       an sRGB swapchain; one of ten bits. It exits with 77 if there is none
//   resize          every five frames, another size and a swapchain made anew
//   panel           a small window too, presented in the same call
//   panels          three small windows too, each presented five times for each frame
//   crash, leak     it ends by a signal; or by exit, with nothing destroyed
//   film            the frames are 320x240 RGBA from film.rgba
//   fault           part of frame 70 is not drawn
//   child           it then stays, and a child shows as many frames in a smaller window
#define VK_USE_PLATFORM_XCB_KHR
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

enum { kMostImages = 8, kMostWindows = 4, kWidth = 320, kHeight = 240 };

struct Window {
  xcb_window_t id;
  VkExtent2D size;
  VkSurfaceKHR surface;
  VkSwapchainKHR chain;
  VkImage images[kMostImages];
  VkSemaphore drawn[kMostImages];
  uint32_t image;
};

static char** words;
static xcb_connection_t* x;
static VkInstance instance;
static VkPhysicalDevice gpu;
static VkDevice device;
static VkQueue queue;
static VkCommandPool pool;
static VkCommandBuffer commands;
static VkFence fence;
static VkBuffer buffer;
static VkDeviceMemory memory;
static uint32_t* pixels;

static int has(const char* word) {
  for (char** given = words; *given; ++given) {
    if (strcmp(*given, word) == 0) return 1;
  }
  return 0;
}

static void check(VkResult result) {
  if (result >= 0) return;
  printf("Vulkan's error %d\n", result);
  exit(9);
}

static void open_device(void) {
  const char* wanted[] = {"VK_KHR_surface", "VK_KHR_xcb_surface", "VK_KHR_swapchain"};
  check(vkCreateInstance(
      &(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .enabledExtensionCount = 2,
                              .ppEnabledExtensionNames = wanted},
      NULL, &instance));
  check(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu));
  const VkDeviceQueueCreateInfo one = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                       .pQueuePriorities = &(float){1}};
  check(vkCreateDevice(
      gpu,
      &(VkDeviceCreateInfo){VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                            .pQueueCreateInfos = &one, .enabledExtensionCount = 1,
                            .ppEnabledExtensionNames = wanted + 2},
      NULL, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);
  vkCreateCommandPool(
      device, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL, &pool);
  vkAllocateCommandBuffers(
      device,
      &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandPool = pool, .commandBufferCount = 1},
      &commands);
  vkCreateFence(device, &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL, &fence);
  const VkDeviceSize bytes = 1 << 20;
  vkCreateBuffer(device,
                 &(VkBufferCreateInfo){VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes,
                                       .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT},
                 NULL, &buffer);
  // The first type, which in software is visible and coherent.
  vkAllocateMemory(device,
                   &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, bytes},
                   NULL, &memory);
  vkBindBufferMemory(device, buffer, memory, 0);
  check(vkMapMemory(device, memory, 0, bytes, 0, (void**)&pixels));
}

static VkFormat format_for(VkSurfaceKHR surface) {
  const VkFormat wanted = has("ten")    ? VK_FORMAT_A2R10G10B10_UNORM_PACK32
                          : has("srgb") ? VK_FORMAT_B8G8R8A8_SRGB
                                        : VK_FORMAT_B8G8R8A8_UNORM;
  VkSurfaceFormatKHR formats[64];
  uint32_t count = 64;
  vkGetPhysicalDeviceSurfaceFormatsKHR(gpu, surface, &count, formats);
  while (count-- > 0) {
    if (formats[count].format == wanted) return wanted;
  }
  exit(77);
}

static void resize(struct Window* window, uint32_t width, uint32_t height) {
  xcb_configure_window(x, window->id, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT,
                       (uint32_t[]){width, height});
  window->size = (VkExtent2D){width, height};
  VkSurfaceCapabilitiesKHR allowed;
  vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu, window->surface, &allowed);
  const VkSwapchainCreateInfoKHR wanted = {VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                           .surface = window->surface,
                                           .minImageCount = allowed.minImageCount,
                                           .imageFormat = format_for(window->surface),
                                           .imageExtent = window->size,
                                           .imageArrayLayers = 1,
                                           .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                           .preTransform = allowed.currentTransform,
                                           .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                           .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                           .oldSwapchain = window->chain};
  check(vkCreateSwapchainKHR(device, &wanted, NULL, &window->chain));
  vkDestroySwapchainKHR(device, wanted.oldSwapchain, NULL);
  uint32_t count = 0;
  vkGetSwapchainImagesKHR(device, window->chain, &count, NULL);
  check(count <= kMostImages
            ? vkGetSwapchainImagesKHR(device, window->chain, &count, window->images)
            : VK_ERROR_UNKNOWN);
}

static void open_window(struct Window* window, uint32_t width, uint32_t height) {
  window->id = xcb_generate_id(x);
  xcb_create_window(x, 0, window->id, xcb_setup_roots_iterator(xcb_get_setup(x)).data->root, 0, 0,
                    width, height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, 0, 0, NULL);
  xcb_map_window(x, window->id);
  check(vkCreateXcbSurfaceKHR(
      instance,
      &(VkXcbSurfaceCreateInfoKHR){VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, NULL, 0, x,
                                   window->id},
      NULL, &window->surface));
  vkGetPhysicalDeviceSurfaceSupportKHR(gpu, 0, window->surface, &(VkBool32){0});
  for (int i = 0; i < kMostImages; ++i) {
    vkCreateSemaphore(device, &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                      NULL, &window->drawn[i]);
  }
  resize(window, width, height);
}

static void await_fence(void) {
  check(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX));
  vkResetFences(device, 1, &fence);
}

static uint32_t pack(uint32_t red, uint32_t green, uint32_t blue, int ten) {
  const uint32_t top = ten ? 1023 : 255;
  const uint32_t bits = ten ? 10 : 8;
  return ~0U << 3 * bits | (red % 256 * top + 127) / 255 << 2 * bits |
         (green % 256 * top + 127) / 255 << bits | (blue % 256 * top + 127) / 255;
}

static void paint(VkExtent2D size, uint32_t frame, FILE* film) {
  const int ten = has("ten");
  const int fault = has("fault") && frame == 70;
  if (film && fread(pixels, sizeof *pixels * kWidth, kHeight, film) != kHeight) exit(2);
  for (uint32_t i = 0; i < size.width * size.height; ++i) {
    const uint32_t column = i % size.width;
    pixels[i] = fault && column < size.width / 2 ? 0
                : film ? pack(pixels[i], pixels[i] >> 8, pixels[i] >> 16, ten)
                       : pack(column + frame, i / size.width, frame, ten);
  }
}

static void draw(struct Window* window) {
  check(vkAcquireNextImageKHR(device, window->chain, UINT64_MAX, NULL, fence, &window->image));
  await_fence();
  vkResetCommandPool(device, pool, 0);
  vkBeginCommandBuffer(commands,
                       &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
  VkImageMemoryBarrier turn = {
      VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
      .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, .image = window->images[window->image],
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &turn);
  const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {window->size.width, window->size.height, 1}};
  vkCmdCopyBufferToImage(commands, buffer, turn.image, turn.newLayout, 1, &whole);
  turn.srcAccessMask = turn.dstAccessMask;
  turn.dstAccessMask = 0;
  turn.oldLayout = turn.newLayout;
  turn.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
  vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &turn);
  vkEndCommandBuffer(commands);
  check(vkQueueSubmit(queue, 1,
                      &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                      .pCommandBuffers = &commands, .signalSemaphoreCount = 1,
                                      .pSignalSemaphores = &window->drawn[window->image]},
                      fence));
  await_fence();
}

// The last comes first in the call.
static void present(struct Window* windows, uint32_t count) {
  VkSemaphore drawn[kMostWindows];
  VkSwapchainKHR chains[kMostWindows];
  uint32_t images[kMostWindows];
  for (uint32_t i = 0; i < count; ++i) {
    struct Window* window = &windows[count - 1 - i];
    draw(window);
    drawn[i] = window->drawn[window->image], chains[i] = window->chain, images[i] = window->image;
  }
  check(vkQueuePresentKHR(queue, &(VkPresentInfoKHR){VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, NULL,
                                                     count, drawn, count, chains, images}));
}

static void close_all(struct Window* windows, int count) {
  vkDeviceWaitIdle(device);
  for (int i = 0; i < count; ++i) {
    vkDestroySwapchainKHR(device, windows[i].chain, NULL);
    vkDestroySurfaceKHR(instance, windows[i].surface, NULL);
    for (int j = 0; j < kMostImages; ++j) vkDestroySemaphore(device, windows[i].drawn[j], NULL);
  }
  vkDestroyBuffer(device, buffer, NULL);
  vkFreeMemory(device, memory, NULL);
  vkDestroyFence(device, fence, NULL);
  vkDestroyCommandPool(device, pool, NULL);
  vkDestroyDevice(device, NULL);
  vkDestroyInstance(instance, NULL);
}

int main(int argc, char** argv) {
  words = argv;
  x = xcb_connect(NULL, NULL);
  if (argc < 2 || xcb_connection_has_error(x)) return 2;
  open_device();
  static struct Window windows[kMostWindows];
  const int count = has("panels") ? 4 : 1 + has("panel");
  open_window(windows, has("small") ? kWidth / 2 : kWidth, kHeight);
  for (int i = 1; i < count; ++i) open_window(&windows[i], 40, 30);
  FILE* film = has("film") ? fopen("film.rgba", "rb") : NULL;
  for (uint32_t frame = 0; frame < strtoul(argv[1], NULL, 10); ++frame) {
    if (has("resize") && frame % 5 == 4) resize(windows, 101 + frame, 300 - frame);
    paint(windows->size, frame, film);
    present(windows, 1 + has("panel"));
    for (int i = 0; has("panels") && i < 15; ++i) present(&windows[1 + i % 3], 1);
    usleep(34000);
  }
  if (has("crash")) raise(SIGSEGV);
  if (has("child") && fork() == 0) execl(argv[0], argv[0], argv[1], "small", NULL);
  wait(NULL);
  if (!has("leak")) close_all(windows, count);
  return 0;
}
