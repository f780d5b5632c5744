// A game may record its commands once and submit them for every frame. So each draw call is
// recorded once for each variant of its pipeline, with arguments that lie in our buffer. At each
// submission they are written anew, and one variant at most gets any instances.
#include <stdlib.h>
#include <string.h>

#include "capture/preload/mutate/board.h"
#include "capture/preload/mutate/choices.h"
#include "capture/preload/mutate/vulkan/pipelines.h"
#include "capture/preload/mutator.h"

// With no indices, its first three fields are the count, the instances and the first vertex too.
typedef VkDrawIndexedIndirectCommand Arguments;

enum { kDrawsInAPage = kGwPageBytes / (kGwMostVariants * sizeof(Arguments)) };
enum { kMostPages = 512, kMostSecondaries = 256 };

struct Page {
  int number;
  int count;
  struct Draw {
    Arguments arguments;
    struct GwVariants variants;
  } draws[kDrawsInAPage];
};

struct Commands {
  struct GwObject object;
  const struct GwPipeline* pipeline;  // The one that is bound.
  int page_count;
  struct Page* pages[kMostPages];
  int secondary_count;
  VkCommandBuffer secondaries[kMostSecondaries];
};

static void forget(struct GwMutatedDevice* device, VkCommandBuffer handle) {
  struct Commands* commands = gw_remove_object(device, VK_OBJECT_TYPE_COMMAND_BUFFER, handle);
  for (int i = 0; commands && i < commands->page_count; ++i) {
    gw_free_page(device, commands->pages[i]->number);
    free(commands->pages[i]);
  }
  free(commands);
}

static VkResult begin_commands(VkCommandBuffer handle, const VkCommandBufferBeginInfo* how) {
  struct GwMutatedDevice* device = gw_mutated_device(handle);
  forget(device, handle);
  struct Commands* commands = calloc(1, sizeof *commands);
  if (commands) gw_add_object(device, &commands->object, VK_OBJECT_TYPE_COMMAND_BUFFER, handle);
  return device->device->BeginCommandBuffer(handle, how);
}

static void free_commands(VkDevice handle, VkCommandPool pool, uint32_t count,
                          const VkCommandBuffer* buffers) {
  struct GwMutatedDevice* device = gw_mutated_device(handle);
  for (uint32_t i = 0; i < count; ++i) forget(device, buffers[i]);
  device->FreeCommandBuffers(handle, pool, count, buffers);
}

static void bind_pipeline(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipeline pipeline) {
  struct GwMutatedDevice* device = gw_mutated_device(handle);
  struct Commands* commands = gw_find_object(device, VK_OBJECT_TYPE_COMMAND_BUFFER, handle);
  if (commands && point == VK_PIPELINE_BIND_POINT_GRAPHICS)
    commands->pipeline = gw_find_object(device, VK_OBJECT_TYPE_PIPELINE, pipeline);
  device->CmdBindPipeline(handle, point, pipeline);
}

static void execute_commands(VkCommandBuffer handle, uint32_t count,
                             const VkCommandBuffer* secondaries) {
  struct GwMutatedDevice* device = gw_mutated_device(handle);
  struct Commands* commands = gw_find_object(device, VK_OBJECT_TYPE_COMMAND_BUFFER, handle);
  for (uint32_t i = 0; commands && i < count && commands->secondary_count < kMostSecondaries; ++i)
    commands->secondaries[commands->secondary_count++] = secondaries[i];
  device->CmdExecuteCommands(handle, count, secondaries);
}

static size_t offset_of(const struct Page* page, int draw) {
  return (size_t)page->number * kGwPageBytes + (size_t)draw * kGwMostVariants * sizeof(Arguments);
}

// One that has room, or null.
static struct Page* open_page(struct GwMutatedDevice* device, struct Commands* commands) {
  struct Page* page = commands->page_count ? commands->pages[commands->page_count - 1] : NULL;
  if (page && page->count < kDrawsInAPage) return page;
  page = commands->page_count < kMostPages ? calloc(1, sizeof *page) : NULL;
  if (!page) return NULL;
  page->number = gw_take_page(device);
  if (page->number >= 0) return commands->pages[commands->page_count++] = page;
  free(page);
  return NULL;
}

// `variant` may be past the last, for a call that is dropped.
static void write_arguments(struct GwMutatedDevice* device, const struct Page* page, int draw,
                            Arguments arguments, int variant) {
  Arguments* all = (Arguments*)(device->mapped + offset_of(page, draw));
  for (int i = 0; i < page->draws[draw].variants.count; ++i)
    all[i] = i == variant ? arguments : (Arguments){0};
}

// False if the call is to be recorded as it is. An indirect one needs a feature of the device to
// have a first instance.
static bool record(struct GwMutatedDevice* device, VkCommandBuffer handle, Arguments arguments,
                   PFN_vkCmdDrawIndirect draw) {
  struct Commands* commands = gw_find_object(device, VK_OBJECT_TYPE_COMMAND_BUFFER, handle);
  if (!commands || !commands->pipeline || arguments.firstInstance != 0) return false;
  struct Page* page = open_page(device, commands);
  if (!page) return false;
  const struct GwPipeline* pipeline = commands->pipeline;
  page->draws[page->count] = (struct Draw){arguments, pipeline->variants};
  write_arguments(device, page, page->count, arguments, 0);
  const size_t offset = offset_of(page, page->count++);
  // The game's own comes last, and so stays bound.
  for (int i = pipeline->variants.count - 1; i >= 0; --i) {
    if (pipeline->variants.count > 1)
      device->CmdBindPipeline(handle, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->handles[i]);
    draw(handle, device->arguments, offset + i * sizeof(Arguments), 1, 0);
  }
  return true;
}

static void draw_vertices(VkCommandBuffer handle, uint32_t count, uint32_t instances,
                          uint32_t first, uint32_t first_instance) {
  struct GwMutatedDevice* device = gw_mutated_device(handle);
  if (!record(device, handle, (Arguments){count, instances, first, 0, first_instance},
              device->CmdDrawIndirect))
    device->CmdDraw(handle, count, instances, first, first_instance);
}

static void draw_indices(VkCommandBuffer handle, uint32_t count, uint32_t instances, uint32_t first,
                         int32_t vertex_offset, uint32_t first_instance) {
  struct GwMutatedDevice* device = gw_mutated_device(handle);
  if (!record(device, handle, (Arguments){count, instances, first, vertex_offset, first_instance},
              device->CmdDrawIndexedIndirect))
    device->CmdDrawIndexed(handle, count, instances, first, vertex_offset, first_instance);
}

// Notes what the call draws, and returns the variant that is to draw it.
static int choose_variant(const struct GwVariants* variants, Arguments* arguments) {
  const int kind = gw_mutation()->kind;
  const uint32_t mesh = gw_mix(variants->number, arguments->indexCount);
  bool dropped = gw_meet(kGwMesh, mesh);
  dropped |= gw_meet(kGwPass, variants->number);
  // Descriptor sets change from frame to frame, so a mesh stands for its textures.
  bool broken = variants->samples && gw_meet(kGwTexture, mesh);
  broken |= gw_meet(kGwMaterial, variants->number);
  broken |= variants->reads_uniforms && gw_meet(kGwUniform, variants->number);
  broken |= !variants->tests_depth && gw_meet(kGwOverlay, mesh);
  if (dropped || (broken && (kind == kGwDrawsDropped || kind == kGwHudMissing)))
    return kGwMostVariants;
  if (broken && kind == kGwVerticesBent && arguments->indexCount > 3) {
    ++arguments->firstIndex;
    --arguments->indexCount;
  }
  for (int i = 1; broken && i < variants->count; ++i) {
    if (variants->kinds[i] == kind) return i;
  }
  return 0;
}

static void prepare_draws(struct GwMutatedDevice* device, const struct Commands* commands) {
  for (int i = 0; commands && i < commands->page_count; ++i) {
    const struct Page* page = commands->pages[i];
    for (int draw = 0; draw < page->count; ++draw) {
      Arguments arguments = page->draws[draw].arguments;
      const int variant = choose_variant(&page->draws[draw].variants, &arguments);
      write_arguments(device, page, draw, arguments, variant);
    }
  }
}

static void prepare(struct GwMutatedDevice* device, VkCommandBuffer handle) {
  const struct Commands* commands = gw_find_object(device, VK_OBJECT_TYPE_COMMAND_BUFFER, handle);
  prepare_draws(device, commands);
  for (int i = 0; commands && i < commands->secondary_count; ++i)
    prepare_draws(device,
                  gw_find_object(device, VK_OBJECT_TYPE_COMMAND_BUFFER, commands->secondaries[i]));
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
  struct GwMutatedDevice* device = gw_mutated_device(queue);
  for (uint32_t i = 0; i < count; ++i) {
    for (uint32_t j = 0; j < batches[i].commandBufferCount; ++j)
      prepare(device, batches[i].pCommandBuffers[j]);
  }
  return device->device->QueueSubmit(queue, count, batches, fence);
}

static VkResult submit_2(VkQueue queue, uint32_t count, const VkSubmitInfo2* batches,
                         VkFence fence) {
  struct GwMutatedDevice* device = gw_mutated_device(queue);
  for (uint32_t i = 0; i < count; ++i) {
    for (uint32_t j = 0; j < batches[i].commandBufferInfoCount; ++j)
      prepare(device, batches[i].pCommandBufferInfos[j].commandBuffer);
  }
  return device->QueueSubmit2(queue, count, batches, fence);
}

void* gw_mutating_vulkan_hook(const char* name) {
  static const struct {
    const char* name;
    void* hook;
  } kHooks[] = {{"vkBeginCommandBuffer", begin_commands},
                {"vkCmdBindPipeline", bind_pipeline},
                {"vkCmdDraw", draw_vertices},
                {"vkCmdDrawIndexed", draw_indices},
                {"vkCmdExecuteCommands", execute_commands},
                {"vkCreateGraphicsPipelines", gw_create_pipelines},
                {"vkCreateShaderModule", gw_create_shader},
                {"vkDestroyPipeline", gw_destroy_pipeline},
                {"vkDestroyShaderModule", gw_destroy_shader},
                {"vkFreeCommandBuffers", free_commands},
                {"vkQueueSubmit", submit},
                {"vkQueueSubmit2", submit_2},
                {"vkQueueSubmit2KHR", submit_2}};
  for (size_t i = 0; i < sizeof kHooks / sizeof *kHooks; ++i) {
    if (strcmp(name, kHooks[i].name) == 0) return kHooks[i].hook;
  }
  return NULL;
}
