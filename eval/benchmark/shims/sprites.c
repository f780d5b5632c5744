// Passing faults for 2D games that draw quads with glDrawArrays and fixed-function OpenGL.
#include <dlfcn.h>

#include "mutation.h"

GW_EXPORT void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
  if (!is_seen()) return;
  float (*vertices)[2];
  glGetPointerv(GL_VERTEX_ARRAY_POINTER, (void**)&vertices);
  note_state(vertices, count * sizeof *vertices);

  const Stretch* s = stretch_at(frame);
  GLint texture = 0;
  if (s && glIsEnabled(GL_TEXTURE_2D)) glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
  struct GwDraw draw = {0};
  if (texture && chosen(s, texture)) {
    if (is(s, "sprites_flickering") && noise(texture, frame) > 0) return;
    draw = begin_mutation(s);
  }
  GW_REAL(glDrawArrays)(mode, first + draw.scrambled, count - draw.scrambled);
  gw_end_draw(&draw);
}

GW_EXPORT void SDL_GL_SwapWindow(void* window) {
  void (*real)(void*) = dlsym(RTLD_NEXT, "SDL_GL_SwapWindow");
  end_frame();
  real(window);
}
