// Notes what a draw call uses, and breaks it if that is the mutation's thing. Nothing of the game's
// is changed but state, and that is put back after the call.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_DRAW_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_DRAW_H_

#include "capture/preload/mutate/gl/state.h"
#include "capture/preload/mutate/gl/textures.h"
#include "capture/preload/mutate/gl/uniforms.h"

// All zeros for a call that is left alone.
struct GwDraw {
  bool broken;
  bool scrambled;  // The call itself is to start a vertex late.
  struct GwStateChange state;
  struct GwTextureChange texture;
  struct GwUniformChange uniforms;
};

// `shape` tells meshes with no buffer apart: it is their count of vertices, or their list.
void gw_begin_draw(struct GwDraw* draw, uint32_t shape);
void gw_end_draw(const struct GwDraw* draw);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_DRAW_H_
