// Breaks the textures, a uniform or the position of a shader in SPIR-V.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_VULKAN_SPIRV_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_VULKAN_SPIRV_H_

#include <stddef.h>
#include <stdint.h>

#include "capture/link/mutation_board.h"

struct GwShader {
  uint32_t* words;
  size_t count;
};

// A copy, from malloc, in which every plain sample of a texture has that fault, or the first
// texture is read in place of the others, or every vertex is moved, or one reading of a uniform
// gives 0 or double; `choice` settles which. It has no words if the shader has nothing to break so.
struct GwShader gw_break_shader(struct GwShader shader, enum GwMutationKind kind, uint32_t choice);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_VULKAN_SPIRV_H_
