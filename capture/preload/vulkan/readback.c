#include "capture/preload/vulkan/readback.h"

#include <string.h>

#define GW_TRY(call)                         \
  do {                                       \
    const VkResult result = (call);          \
    if (result != VK_SUCCESS) return result; \
  } while (0)

// Cached if there is such a type: the CPU reads any other many times more slowly.
static uint32_t memory_type(const struct GwDevice* device, uint32_t allowed) {
  VkPhysicalDeviceMemoryProperties memory;
  device->instance->GetPhysicalDeviceMemoryProperties(device->physical, &memory);
  uint32_t visible = 0;
  uint32_t cached = 0;
  for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
    const VkMemoryPropertyFlags flags = memory.memoryTypes[i].propertyFlags;
    if (flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) visible |= allowed & 1U << i;
    if (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT) cached |= allowed & 1U << i;
  }
  return __builtin_ctz(cached ? cached : visible);  // Vulkan promises a visible one.
}

static VkResult make_buffer(struct GwReadback* r) {
  const struct GwDevice* d = r->device;
  const VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = (VkDeviceSize)r->size.width * r->size.height * 4,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  GW_TRY(d->CreateBuffer(d->handle, &buffer, NULL, &r->buffer));
  VkMemoryRequirements needs;
  d->GetBufferMemoryRequirements(d->handle, r->buffer, &needs);
  const VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       memory_type(d, needs.memoryTypeBits)};
  GW_TRY(d->AllocateMemory(d->handle, &memory, NULL, &r->memory));
  GW_TRY(d->BindBufferMemory(d->handle, r->buffer, r->memory, 0));
  return d->MapMemory(d->handle, r->memory, 0, VK_WHOLE_SIZE, 0, &r->mapped);
}

static VkResult make_objects(struct GwReadback* r) {
  const struct GwDevice* d = r->device;
  const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                        VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, r->family};
  GW_TRY(d->CreateCommandPool(d->handle, &pool, NULL, &r->pool));
  const VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                NULL, r->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  GW_TRY(d->AllocateCommandBuffers(d->handle, &commands, &r->commands));
  GW_TRY(d->adopt(d->handle, r->commands));
  const VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  GW_TRY(d->CreateFence(d->handle, &fence, NULL, &r->fence));
  return make_buffer(r);
}

VkResult gw_prepare_readback(struct GwReadback* readback, const struct GwDevice* device,
                             const struct GwQueue* queue, VkExtent2D size) {
  if (readback->device && readback->family == queue->family) return VK_SUCCESS;
  gw_destroy_readback(readback);
  readback->device = device;
  readback->family = queue->family;
  readback->size = size;
  const VkResult result = make_objects(readback);
  if (result != VK_SUCCESS) gw_destroy_readback(readback);
  return result;
}

void gw_destroy_readback(struct GwReadback* readback) {
  const struct GwDevice* d = readback->device;
  if (!d) return;
  d->DestroyCommandPool(d->handle, readback->pool, NULL);
  d->DestroyFence(d->handle, readback->fence, NULL);
  d->DestroyBuffer(d->handle, readback->buffer, NULL);
  d->FreeMemory(d->handle, readback->memory, NULL);
  memset(readback, 0, sizeof *readback);
}

static VkResult record(const struct GwReadback* r, VkImage image) {
  const struct GwDevice* d = r->device;
  GW_TRY(d->ResetCommandPool(d->handle, r->pool, 0));
  const VkCommandBufferBeginInfo once = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                         VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  GW_TRY(d->BeginCommandBuffer(r->commands, &once));
  VkImageMemoryBarrier turn = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
                               .oldLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                               .newLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                               .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                               .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                               .image = image,
                               .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  d->CmdPipelineBarrier(r->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                        VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &turn);
  const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {r->size.width, r->size.height, 1}};
  d->CmdCopyImageToBuffer(r->commands, image, turn.newLayout, r->buffer, 1, &whole);
  turn.srcAccessMask = turn.dstAccessMask = 0;
  turn.oldLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  turn.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
  d->CmdPipelineBarrier(r->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                        VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, NULL, 0, NULL, 1, &turn);
  const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                   VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  d->CmdPipelineBarrier(r->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                        1, &to_host, 0, NULL, 0, NULL);
  return d->EndCommandBuffer(r->commands);
}

VkResult gw_submit_readback(struct GwReadback* readback, const struct GwQueue* queue, VkImage image,
                            const VkPresentInfoKHR* present, VkSemaphore copied) {
  const struct GwDevice* d = readback->device;
  GW_TRY(record(readback, image));
  GW_TRY(d->ResetFences(d->handle, 1, &readback->fence));
  VkPipelineStageFlags stages[present->waitSemaphoreCount + 1];
  for (uint32_t i = 0; i <= present->waitSemaphoreCount; ++i)
    stages[i] = VK_PIPELINE_STAGE_TRANSFER_BIT;
  const VkSubmitInfo work = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                             .waitSemaphoreCount = present->waitSemaphoreCount,
                             .pWaitSemaphores = present->pWaitSemaphores,
                             .pWaitDstStageMask = stages,
                             .commandBufferCount = 1,
                             .pCommandBuffers = &readback->commands,
                             .signalSemaphoreCount = 1,
                             .pSignalSemaphores = &copied};
  return d->QueueSubmit(queue->handle, 1, &work, readback->fence);
}

void gw_finish_readback(struct GwReadback* readback) {
  const struct GwDevice* d = readback->device;
  const VkMappedMemoryRange all = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, readback->memory, 0,
                                   VK_WHOLE_SIZE};
  // A copy of its own, since the readback may be used again as soon as the slot is free.
  struct GwFrame frame = readback->frame;
  if (d->WaitForFences(d->handle, 1, &readback->fence, VK_TRUE, UINT64_MAX) != VK_SUCCESS ||
      d->InvalidateMappedMemoryRanges(d->handle, 1, &all) != VK_SUCCESS) {
    gw_lose_frame(&frame);
    return;
  }
  frame.message.width = (int32_t)readback->size.width;
  frame.message.height = (int32_t)readback->size.height;
  frame.message.bgra =
      gw_unpack(readback->packing, readback->mapped,
                (size_t)readback->size.width * readback->size.height, frame.pixels);
  gw_deliver_frame(&frame);
}
