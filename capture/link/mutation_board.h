// What `glitchwatch mutate` and the game share: a file in the link's folder, which both map. The
// game writes to it while it draws a frame, and `mutate` while the game waits for that frame's
// reply.
#ifndef GLITCHWATCH_CAPTURE_LINK_MUTATION_BOARD_H_
#define GLITCHWATCH_CAPTURE_LINK_MUTATION_BOARD_H_

#include <stdint.h>

#define GW_BOARD_FILE "board"

// The sorts of thing that a frame is drawn with.
enum GwSort {
  kGwNoThing,
  kGwTexture,
  kGwMesh,
  kGwMaterial,  // A program with a texture.
  kGwOverlay,   // What is drawn with no depth or perspective: the HUD, or a sprite.
  kGwPass,      // A framebuffer, or a program.
  kGwUniform,   // Or a switch of fixed-function OpenGL.
};

// Each kind of mutation, with its name in a data set and the sort of thing that it breaks.
#define GW_MUTATION_KINDS(X)                             \
  X(kGwTextureMissing, "texture_missing", kGwTexture)    \
  X(kGwTextureSwapped, "texture_swapped", kGwTexture)    \
  X(kGwTextureGarbled, "texture_corruption", kGwTexture) \
  X(kGwTextureBlurred, "texture_blurred", kGwTexture)    \
  X(kGwTextureRescaled, "texture_rescaled", kGwTexture)  \
  X(kGwTextureTinted, "texture_tinted", kGwTexture)      \
  X(kGwTextureOpaque, "texture_alpha_lost", kGwTexture)  \
  X(kGwDrawsDropped, "draws_dropped", kGwTexture)        \
  X(kGwMeshMissing, "mesh_missing", kGwMesh)             \
  X(kGwHudMissing, "hud_missing", kGwOverlay)            \
  X(kGwHudMoved, "hud_moved", kGwOverlay)                \
  X(kGwPassMissing, "pass_missing", kGwPass)             \
  X(kGwBlendingWrong, "blending_wrong", kGwMaterial)     \
  X(kGwDepthWrong, "depth_wrong", kGwMaterial)           \
  X(kGwCullingWrong, "culling_wrong", kGwMaterial)       \
  X(kGwVerticesBent, "vertices_bent", kGwMaterial)       \
  X(kGwUniformLost, "uniform_lost", kGwUniform)          \
  X(kGwUniformWrong, "uniform_wrong", kGwUniform)

#define GW_KIND_CONSTANT(constant, name, sort) constant,
enum GwMutationKind { kGwNoMutation, GW_MUTATION_KINDS(GW_KIND_CONSTANT) kGwMutationKinds };

#define GW_KIND_SORT(constant, name, sort) sort,
static const enum GwSort kGwSortOfKind[] = {kGwNoThing, GW_MUTATION_KINDS(GW_KIND_SORT)};

#define GW_KIND_NAME(constant, name, sort) name,
static const char* const kGwNameOfKind[] = {"none", GW_MUTATION_KINDS(GW_KIND_NAME)};

struct GwMutation {
  int32_t kind;
  // The things that it breaks are numbered from `first`. Those that a game loads together, such as
  // the frames of a sprite, have numbers in a row.
  uint32_t first;
  uint32_t count;
  uint32_t salt;  // Settles all else: the colour, the scale, the part.
};

struct GwThing {
  int32_t sort;
  uint32_t number;
};

enum { kGwMostThings = 4096 };

struct GwBoard {
  // Of the frame that the game is about to draw.
  uint32_t frame;
  int32_t clock_held;
  struct GwMutation mutation;
  // What that frame was drawn with, as a hash table that `mutate` empties.
  struct GwThing things[kGwMostThings];
};

#endif  // GLITCHWATCH_CAPTURE_LINK_MUTATION_BOARD_H_
