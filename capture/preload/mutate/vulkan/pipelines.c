#include "capture/preload/mutate/vulkan/pipelines.h"

#include <stdlib.h>
#include <string.h>

#include "capture/preload/mutate/vulkan/spirv.h"

enum { kMostStages = 5 };

struct Module {
  struct GwObject object;
  size_t count;
  uint32_t words[];
};

VkResult gw_create_shader(VkDevice handle, const VkShaderModuleCreateInfo* wanted,
                          const VkAllocationCallbacks* allocator, VkShaderModule* made) {
  struct GwMutatedDevice* device = gw_mutated_device(handle);
  const VkResult result = device->CreateShaderModule(handle, wanted, allocator, made);
  struct Module* module = result == VK_SUCCESS ? malloc(sizeof *module + wanted->codeSize) : NULL;
  if (!module) return result;
  module->count = wanted->codeSize / sizeof *module->words;
  memcpy(module->words, wanted->pCode, wanted->codeSize);
  gw_add_object(device, &module->object, VK_OBJECT_TYPE_SHADER_MODULE, *made);
  return result;
}

void gw_destroy_shader(VkDevice handle, VkShaderModule module,
                       const VkAllocationCallbacks* allocator) {
  struct GwMutatedDevice* device = gw_mutated_device(handle);
  free(gw_remove_object(device, VK_OBJECT_TYPE_SHADER_MODULE, module));
  device->DestroyShaderModule(handle, module, allocator);
}

static const void* in_chain(const void* chain, VkStructureType type) {
  const VkBaseInStructure* part = chain;
  while (part && part->sType != type) part = part->pNext;
  return part;
}

static bool add_variant(struct GwMutatedDevice* device, const VkGraphicsPipelineCreateInfo* wanted,
                        enum GwMutationKind kind, struct GwPipeline* pipeline) {
  struct GwVariants* variants = &pipeline->variants;
  if (device->CreateGraphicsPipelines(device->device->handle, VK_NULL_HANDLE, 1, wanted, NULL,
                                      &pipeline->handles[variants->count]) != VK_SUCCESS)
    return false;
  variants->kinds[variants->count++] = kind;
  return true;
}

// A stage has a module, or its code in its chain.
static struct GwShader code_of(struct GwMutatedDevice* device,
                               const VkPipelineShaderStageCreateInfo* stage) {
  struct Module* module = gw_find_object(device, VK_OBJECT_TYPE_SHADER_MODULE, stage->module);
  if (module) return (struct GwShader){module->words, module->count};
  const VkShaderModuleCreateInfo* code =
      in_chain(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  return code ? (struct GwShader){(uint32_t*)code->pCode, code->codeSize / sizeof *code->pCode}
              : (struct GwShader){0};
}

static bool add_shader_variant(struct GwMutatedDevice* device, VkGraphicsPipelineCreateInfo wanted,
                               VkShaderStageFlagBits which, enum GwMutationKind kind,
                               struct GwPipeline* pipeline) {
  VkPipelineShaderStageCreateInfo stages[kMostStages];
  VkPipelineShaderStageCreateInfo* stage = NULL;
  if (wanted.stageCount > kMostStages) return false;
  for (uint32_t i = 0; i < wanted.stageCount; ++i) {
    stages[i] = wanted.pStages[i];
    if (stages[i].stage == which) stage = &stages[i];
  }
  if (!stage) return false;
  wanted.pStages = stages;
  const struct GwShader broken =
      gw_break_shader(code_of(device, stage), kind, pipeline->variants.number);
  const VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = broken.count * sizeof *broken.words,
                                           .pCode = broken.words};
  stage->pNext = NULL;
  VkDevice handle = device->device->handle;
  bool added = false;
  if (broken.words && !device->CreateShaderModule(handle, &module, NULL, &stage->module)) {
    added = add_variant(device, &wanted, kind, pipeline);
    device->DestroyShaderModule(handle, stage->module, NULL);
  }
  free(broken.words);
  return added;
}

static void add_shader_variants(struct GwMutatedDevice* device, VkGraphicsPipelineCreateInfo wanted,
                                struct GwPipeline* pipeline) {
  struct GwVariants* variants = &pipeline->variants;
  for (enum GwMutationKind kind = kGwTextureMissing; kind <= kGwTextureOpaque; ++kind)
    variants->samples |=
        add_shader_variant(device, wanted, VK_SHADER_STAGE_FRAGMENT_BIT, kind, pipeline);
  for (enum GwMutationKind kind = kGwUniformLost; kind <= kGwUniformWrong; ++kind) {
    variants->reads_uniforms |=
        add_shader_variant(device, wanted, VK_SHADER_STAGE_FRAGMENT_BIT, kind, pipeline) ||
        add_shader_variant(device, wanted, VK_SHADER_STAGE_VERTEX_BIT, kind, pipeline);
  }
}

// Not every format can be blended, so only blending that is there is made wrong.
static void add_blending_variant(struct GwMutatedDevice* device,
                                 VkGraphicsPipelineCreateInfo wanted, struct GwPipeline* pipeline) {
  const VkPipelineColorBlendStateCreateInfo* given = wanted.pColorBlendState;
  if (!given || given->attachmentCount != 1 || !given->pAttachments ||
      !given->pAttachments->blendEnable)
    return;
  VkPipelineColorBlendAttachmentState attachment = *given->pAttachments;
  attachment.dstColorBlendFactor = attachment.dstColorBlendFactor == VK_BLEND_FACTOR_ONE
                                       ? VK_BLEND_FACTOR_ZERO
                                       : VK_BLEND_FACTOR_ONE;
  attachment.srcColorBlendFactor = VK_BLEND_FACTOR_ONE;
  VkPipelineColorBlendStateCreateInfo blending = *given;
  blending.pAttachments = &attachment;
  wanted.pColorBlendState = &blending;
  add_variant(device, &wanted, kGwBlendingWrong, pipeline);
}

static void add_variants(struct GwMutatedDevice* device, VkGraphicsPipelineCreateInfo wanted,
                         struct GwPipeline* pipeline) {
  wanted.flags &= ~(VK_PIPELINE_CREATE_DERIVATIVE_BIT |
                    VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
  VkGraphicsPipelineCreateInfo variant = wanted;
  VkPipelineRasterizationStateCreateInfo culling = *wanted.pRasterizationState;
  culling.cullMode =
      culling.cullMode == VK_CULL_MODE_FRONT_BIT ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_FRONT_BIT;
  variant.pRasterizationState = &culling;
  add_variant(device, &variant, kGwCullingWrong, pipeline);
  pipeline->variants.tests_depth =
      wanted.pDepthStencilState && wanted.pDepthStencilState->depthTestEnable;
  if (pipeline->variants.tests_depth) {
    VkPipelineDepthStencilStateCreateInfo depth = *wanted.pDepthStencilState;
    depth.depthCompareOp = VK_COMPARE_OP_ALWAYS;
    variant = wanted;
    variant.pDepthStencilState = &depth;
    add_variant(device, &variant, kGwDepthWrong, pipeline);
  } else {
    add_shader_variant(device, wanted, VK_SHADER_STAGE_VERTEX_BIT, kGwHudMoved, pipeline);
  }
  add_blending_variant(device, wanted, pipeline);
  add_shader_variants(device, wanted, pipeline);
}

VkResult gw_create_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                             const VkGraphicsPipelineCreateInfo* wanted,
                             const VkAllocationCallbacks* allocator, VkPipeline* made) {
  struct GwMutatedDevice* device = gw_mutated_device(handle);
  const VkResult result =
      device->CreateGraphicsPipelines(handle, cache, count, wanted, allocator, made);
  for (uint32_t i = 0; result == VK_SUCCESS && device->mapped && i < count; ++i) {
    struct GwPipeline* pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline) continue;
    pipeline->variants = (struct GwVariants){device->pipelines_made++, true, .count = 1};
    pipeline->handles[0] = made[i];
    // One that is made of libraries can only have its draw calls dropped or scrambled.
    const bool is_whole =
        !(wanted[i].flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
        !in_chain(wanted[i].pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if (is_whole && wanted[i].pRasterizationState &&
        !wanted[i].pRasterizationState->rasterizerDiscardEnable)
      add_variants(device, wanted[i], pipeline);
    gw_add_object(device, &pipeline->object, VK_OBJECT_TYPE_PIPELINE, made[i]);
  }
  return result;
}

void gw_destroy_pipeline(VkDevice handle, VkPipeline pipeline,
                         const VkAllocationCallbacks* allocator) {
  struct GwMutatedDevice* device = gw_mutated_device(handle);
  struct GwPipeline* known = gw_remove_object(device, VK_OBJECT_TYPE_PIPELINE, pipeline);
  for (int i = 1; known && i < known->variants.count; ++i)
    device->DestroyPipeline(handle, known->handles[i], NULL);
  free(known);
  device->DestroyPipeline(handle, pipeline, allocator);
}
