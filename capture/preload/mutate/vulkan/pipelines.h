// Beside each of the game's graphics pipelines, makes one for each way in which it can be broken.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_VULKAN_PIPELINES_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_VULKAN_PIPELINES_H_

#include "capture/link/mutation_board.h"
#include "capture/preload/mutate/vulkan/device.h"

enum { kGwMostVariants = 13 };

// The first variant is the game's own pipeline.
struct GwVariants {
  uint32_t number;  // Among the device's pipelines.
  bool tests_depth;
  bool samples;         // It has a variant with a broken texture,
  bool reads_uniforms;  // and one with a broken uniform.
  int count;
  uint8_t kinds[kGwMostVariants];
};

struct GwPipeline {
  struct GwObject object;
  struct GwVariants variants;
  VkPipeline handles[kGwMostVariants];
};

VkResult gw_create_shader(VkDevice handle, const VkShaderModuleCreateInfo* wanted,
                          const VkAllocationCallbacks* allocator, VkShaderModule* made);
void gw_destroy_shader(VkDevice handle, VkShaderModule module,
                       const VkAllocationCallbacks* allocator);
VkResult gw_create_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                             const VkGraphicsPipelineCreateInfo* wanted,
                             const VkAllocationCallbacks* allocator, VkPipeline* made);
void gw_destroy_pipeline(VkDevice handle, VkPipeline pipeline,
                         const VkAllocationCallbacks* allocator);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_VULKAN_PIPELINES_H_
