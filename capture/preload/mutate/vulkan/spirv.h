// Breaks the textures of a shader in SPIR-V.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_VULKAN_SPIRV_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_VULKAN_SPIRV_H_

#include <stddef.h>
#include <stdint.h>

#include "capture/link/mutation_board.h"

struct GwShader {
  uint32_t* words;
  size_t count;
};

// A copy, from malloc, in which every plain sample of a texture is missing, blurred, tinted or
// without its alpha. It has no words if the shader takes no such sample.
struct GwShader gw_break_samples(struct GwShader shader, enum GwMutationKind kind);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_VULKAN_SPIRV_H_
