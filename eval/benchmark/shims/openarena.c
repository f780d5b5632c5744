// For OpenArena: breaks chosen draw calls. Its own faults are those that need its camera or its
// vertices, and so cannot be mutations.
#include <dlfcn.h>
#include <string.h>

#include "mutation.h"

enum { kMaxTextures = 4096, kMaxVertices = 4096, kScreenWidth = 320 };

static unsigned coverage[kMaxTextures];  // pixels drawn per texture, just before a stretch
static GLuint target, other;             // the material to break, and one to mix it with
static int camera_noted;

// False for the HUD, the held weapon and the sky.
static int drawing_scene(void) {
  GLfloat projection[16], range[2];
  GLint viewport[4];
  glGetFloatv(GL_PROJECTION_MATRIX, projection);
  glGetFloatv(GL_DEPTH_RANGE, range);
  glGetIntegerv(GL_VIEWPORT, viewport);
  return projection[15] == 0 && range[0] == 0 && range[1] == 1 && viewport[2] == kScreenWidth;
}

static void break_camera(const Stretch* s) {
  glMatrixMode(GL_PROJECTION);
  if (is(s, "camera_clipping")) {
    GLfloat p[16];
    glGetFloatv(GL_PROJECTION_MATRIX, p);
    const float near = between(70, 130, s->salt, 1), far = 8192;
    p[10] = -(far + near) / (far - near);
    p[14] = -2 * far * near / (far - near);
    glLoadMatrixf(p);
  } else if (is(s, "boundary_hole")) {
    const float t = (frame - s->first) / 30.f;
    glTranslatef(0, 70 + 60 * t + 150 * t * t, 0);
  }
}

static void move_vertices(const Stretch* s, GLsizei count, const GLuint* indices) {
  static float moved[kMaxVertices][4];
  float (*given)[4];
  glGetPointerv(GL_VERTEX_ARRAY_POINTER, (void**)&given);
  for (GLsizei i = 0; i < count; ++i) {
    const float* from = given[indices[i]];
    const unsigned place =
        (int)from[0] * 73856093u ^ (int)from[1] * 19349663u ^ (int)from[2] * 83492791u;
    for (int axis = 0; axis < 3; ++axis) {
      const float shift = is(s, "z_fighting") ? 0.0004f * noise(place + axis, frame)
                                              : (noise(s->salt, axis) < 0 ? -1 : 1) *
                                                    between(14, 30, s->salt, axis + 3);
      moved[indices[i]][axis] = from[axis] + shift;
    }
  }
  glVertexPointer(3, GL_FLOAT, sizeof moved[0], moved);
}

static void draw_broken(const Stretch* s, GLsizei count, const GLuint* indices) {
  if (is(s, "z_fighting")) {  // a second surface in the same plane
    glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, indices);
    glBindTexture(GL_TEXTURE_2D, other);
  }
  if (is(s, "z_fighting") || is(s, "geometry_clipping")) move_vertices(s, count, indices);
  const struct GwDraw draw = begin_mutation(s);
  glDrawElements(GL_TRIANGLES, count - draw.scrambled, GL_UNSIGNED_INT, indices + draw.scrambled);
  gw_end_draw(&draw);
}

// The scene begins with the world, whose model-view matrix is the camera's.
static void note_camera(void) {
  GLfloat view[16];
  glGetFloatv(GL_MODELVIEW_MATRIX, view);
  note_state(view, sizeof view);
  camera_noted = 1;
}

static void draw_elements(GLenum mode, GLsizei count, GLenum type, const void* indices) {
  const Stretch* s = stretch_at(frame);
  const int measuring = !s && stretch_at(frame + 1);
  if (!is_seen() && !measuring) return;
  if (!camera_noted && drawing_scene()) note_camera();
  if (!(s || measuring) || !drawing_scene()) return glDrawElements(mode, count, type, indices);

  glPushAttrib(GL_ALL_ATTRIB_BITS);
  glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
  glActiveTexture(GL_TEXTURE0);
  GLint texture;
  glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
  glMatrixMode(GL_PROJECTION), glPushMatrix();
  if (measuring) {
    GLuint query, pixels;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glDrawElements(mode, count, type, indices);
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &pixels);
    glDeleteQueries(1, &query);
    if (!glIsEnabled(GL_BLEND) && texture < kMaxTextures) coverage[texture] += pixels;
  } else {
    break_camera(s);
    if ((GLuint)texture == target) {
      draw_broken(s, count, indices);
    } else {
      glDrawElements(mode, count, type, indices);
    }
  }
  glMatrixMode(GL_PROJECTION), glPopMatrix();
  glPopClientAttrib();
  glPopAttrib();
}

// A material in view, the likelier the more of the screen it fills.
static GLuint pick_material(unsigned salt) {
  double total = 0;
  for (int t = 0; t < kMaxTextures; ++t) total += coverage[t];
  double left = between(0, total, salt, 7);
  for (int t = 0; t < kMaxTextures; ++t)
    if (coverage[t] && (left -= coverage[t]) <= 0) return coverage[t] = 0, t;
  return 0;
}

GW_EXPORT void* SDL_GL_GetProcAddress(const char* name) {
  void* (*real)(const char*) = dlsym(RTLD_NEXT, "SDL_GL_GetProcAddress");
  return strcmp(name, "glDrawElements") ? real(name) : (void*)draw_elements;
}

GW_EXPORT void SDL_GL_SwapWindow(void* window) {
  void (*real)(void*) = dlsym(RTLD_NEXT, "SDL_GL_SwapWindow");
  end_frame();
  real(window);
  camera_noted = 0;
  const Stretch* s = stretch_at(frame);
  if (s && s->first == frame) {
    target = pick_material(s->salt);
    other = pick_material(s->salt + 1);
    memset(coverage, 0, sizeof coverage);
  }
  // What shows through a hole: the last frame, black, or a sky colour.
  static const float kVoids[][3] = {{0, 0, 0}, {0.19f, 0.30f, 0.47f}};
  if (s && s->salt % 3 == 2) return;
  const float* colour = kVoids[s ? s->salt % 3 : 0];
  glPushAttrib(GL_COLOR_BUFFER_BIT | GL_SCISSOR_BIT);
  glDisable(GL_SCISSOR_TEST);
  glClearColor(colour[0], colour[1], colour[2], 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glPopAttrib();
}
