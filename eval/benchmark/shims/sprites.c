// Passing faults for 2D games that draw quads with glDrawArrays and fixed-function OpenGL.
#include <GL/gl.h>
#include <dlfcn.h>

#include "harness.h"

enum { kMaxVertices = 16384 };

static void draw(GLenum mode, GLint first, GLsizei count) {
  static void (*real)(GLenum, GLint, GLsizei);
  if (!real) real = dlsym(RTLD_NEXT, "glDrawArrays");
  real(mode, first, count);
}

static void move_vertices(const Stretch* s, const float (*given)[2], GLsizei count) {
  static float moved[kMaxVertices][2];
  if (count > kMaxVertices) return;
  for (GLsizei i = 0; i < count; ++i) {
    const float reach = noise(i, s->salt) > 0.3f ? 70 : 0;
    for (int axis = 0; axis < 2; ++axis)
      moved[i][axis] = given[i][axis] + reach * noise(i * 2 + axis, s->salt + frame / 4);
  }
  glVertexPointer(2, GL_FLOAT, 0, moved);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
  if (!is_seen()) return;
  float (*vertices)[2];
  glGetPointerv(GL_VERTEX_ARRAY_POINTER, (void**)&vertices);
  note_state(vertices, count * sizeof *vertices);

  const Stretch* s = stretch_at(frame);
  GLint texture = 0;
  if (s && glIsEnabled(GL_TEXTURE_2D)) glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
  if (!texture || !chosen(s, texture)) return draw(mode, first, count);
  if (is(s, "sprites_dropped")) return;
  if (is(s, "sprites_flickering") && noise(texture, frame) > 0) return;

  glPushAttrib(GL_COLOR_BUFFER_BIT | GL_TRANSFORM_BIT);
  glMatrixMode(GL_TEXTURE), glPushMatrix();
  if (is(s, "texture_missing") || (is(s, "texture_corruption") && s->salt % 2)) {
    bind_made_up_texture(s);
  } else if (is(s, "texture_corruption")) {  // smeared along one axis
    glTranslatef(0.5f, 0, 0);
    glScalef(0.02f, 1, 1);
  } else if (is(s, "wrong_blending")) {
    glBlendFunc(s->salt % 2 ? GL_ONE_MINUS_DST_COLOR : GL_DST_COLOR, GL_ZERO);
  } else if (is(s, "geometry_corruption")) {
    move_vertices(s, vertices, count);
  }
  draw(mode, first, count);
  glPopMatrix();
  glPopAttrib();
  glBindTexture(GL_TEXTURE_2D, texture);
  glVertexPointer(2, GL_FLOAT, 0, vertices);
}

void SDL_GL_SwapWindow(void* window) {
  void (*real)(void*) = dlsym(RTLD_NEXT, "SDL_GL_SwapWindow");
  end_frame();
  real(window);
}
