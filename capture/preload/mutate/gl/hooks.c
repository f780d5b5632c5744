// Every way to draw in OpenGL, however the game finds it.
#include <stdint.h>
#include <string.h>

#include "capture/preload/mutate/gl/draw.h"
#include "capture/preload/mutator.h"
#include "capture/preload/real.h"

// Starting a vertex late joins a mesh's vertices into the wrong triangles.
static bool slips(const struct GwDraw* draw, GLsizei* count) {
  if (!draw->scrambled || *count <= 3) return false;
  --*count;
  return true;
}

static const void* next_index(const void* indices, GLenum type) {
  const uintptr_t bytes = type == GL_UNSIGNED_INT ? 4 : (type == GL_UNSIGNED_SHORT ? 2 : 1);
  return (const void*)((uintptr_t)indices + bytes);  // NOLINT(performance-no-int-to-ptr)
}

#define GW_ARRAYS(count) (first += slips(&draw, &(count)))
#define GW_ELEMENTS(count) (indices = slips(&draw, &(count)) ? next_index(indices, type) : indices)
#define GW_OTHER(count) ((void)0)

// Each function, how it is scrambled, what tells its meshes apart, its parameters and arguments.
// clang-format off
#define GW_DRAWS(X) \
  X(glCallList, GW_OTHER, list, (GLuint list), (list)) \
  X(glCallLists, GW_OTHER, n, (GLsizei n, GLenum type, const void* lists), (n, type, lists)) \
  X(glDrawArrays, GW_ARRAYS, count, (GLenum mode, GLint first, GLsizei count), (mode, first, count)) \
  X(glDrawArraysInstanced, GW_ARRAYS, count, (GLenum mode, GLint first, GLsizei count, GLsizei copies), \
    (mode, first, count, copies)) \
  X(glDrawArraysInstancedBaseInstance, GW_ARRAYS, count, \
    (GLenum mode, GLint first, GLsizei count, GLsizei copies, GLuint copy), (mode, first, count, copies, copy)) \
  X(glDrawArraysIndirect, GW_OTHER, 0, (GLenum mode, const void* indirect), (mode, indirect)) \
  X(glDrawElements, GW_ELEMENTS, count, (GLenum mode, GLsizei count, GLenum type, const void* indices), \
    (mode, count, type, indices)) \
  X(glDrawElementsBaseVertex, GW_ELEMENTS, count, \
    (GLenum mode, GLsizei count, GLenum type, const void* indices, GLint base), (mode, count, type, indices, base)) \
  X(glDrawElementsInstanced, GW_ELEMENTS, count, \
    (GLenum mode, GLsizei count, GLenum type, const void* indices, GLsizei copies), \
    (mode, count, type, indices, copies)) \
  X(glDrawElementsInstancedBaseVertex, GW_ELEMENTS, count, \
    (GLenum mode, GLsizei count, GLenum type, const void* indices, GLsizei copies, GLint base), \
    (mode, count, type, indices, copies, base)) \
  X(glDrawElementsInstancedBaseVertexBaseInstance, GW_ELEMENTS, count, \
    (GLenum mode, GLsizei count, GLenum type, const void* indices, GLsizei copies, GLint base, GLuint copy), \
    (mode, count, type, indices, copies, base, copy)) \
  X(glDrawElementsIndirect, GW_OTHER, 0, (GLenum mode, GLenum type, const void* indirect), (mode, type, indirect)) \
  X(glDrawRangeElements, GW_ELEMENTS, count, \
    (GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type, const void* indices), \
    (mode, start, end, count, type, indices)) \
  X(glDrawRangeElementsBaseVertex, GW_ELEMENTS, count, \
    (GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type, const void* indices, GLint base), \
    (mode, start, end, count, type, indices, base)) \
  X(glMultiDrawArrays, GW_OTHER, 0, (GLenum mode, const GLint* first, const GLsizei* count, GLsizei draws), \
    (mode, first, count, draws)) \
  X(glMultiDrawArraysIndirect, GW_OTHER, 0, (GLenum mode, const void* indirect, GLsizei draws, GLsizei stride), \
    (mode, indirect, draws, stride)) \
  X(glMultiDrawElements, GW_OTHER, 0, \
    (GLenum mode, const GLsizei* count, GLenum type, const void* const* indices, GLsizei draws), \
    (mode, count, type, indices, draws)) \
  X(glMultiDrawElementsBaseVertex, GW_OTHER, 0, \
    (GLenum mode, const GLsizei* count, GLenum type, const void* const* indices, GLsizei draws, const GLint* base), \
    (mode, count, type, indices, draws, base)) \
  X(glMultiDrawElementsIndirect, GW_OTHER, 0, \
    (GLenum mode, GLenum type, const void* indirect, GLsizei draws, GLsizei stride), \
    (mode, type, indirect, draws, stride))
// clang-format on

// Between glBegin and glEnd, no state may be read or changed.
static _Thread_local bool has_begun;
static _Thread_local struct GwDraw begun;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
#define GW_DEFINE_HOOK(name, scramble, shape, parameters, arguments) \
  GW_EXPORT void name parameters {                                   \
    struct GwDraw draw = {0};                                        \
    if (!has_begun) gw_begin_draw(&draw, shape);                     \
    scramble(shape);                                                 \
    GW_GL(name) arguments;                                           \
    gw_end_draw(&draw);                                              \
  }
GW_DRAWS(GW_DEFINE_HOOK)
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)

GW_EXPORT void glBegin(GLenum mode) {
  if (!has_begun) gw_begin_draw(&begun, mode);
  has_begun = true;
  GW_GL(glBegin)(mode);
}

GW_EXPORT void glEnd(void) {
  GW_GL(glEnd)();
  has_begun = false;
  gw_end_draw(&begun);
  begun = (struct GwDraw){0};
}

// An extension's function does what the core's of the same name does.
static bool is_named(const char* name, const char* core) {
  const size_t length = strlen(core);
  if (strncmp(name, core, length) != 0) return false;
  const char* suffix = name + length;
  return !*suffix || strcmp(suffix, "ARB") == 0 || strcmp(suffix, "EXT") == 0;
}

void* gw_mutating_gl_hook(const char* name) {
#define GW_HOOK_ROW(name, ...) {#name, name},
  static const struct {
    const char* name;
    void* hook;
  } kHooks[] = {GW_DRAWS(GW_HOOK_ROW){"glBegin", glBegin}, {"glEnd", glEnd}};
  for (size_t i = 0; i < sizeof kHooks / sizeof *kHooks; ++i) {
    if (is_named(name, kHooks[i].name)) return kHooks[i].hook;
  }
  return NULL;
}
