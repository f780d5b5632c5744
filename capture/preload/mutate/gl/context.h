// The system's OpenGL, and what the current context has.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_CONTEXT_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_CONTEXT_H_

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>

void* gw_gl_function(const char* name);

static inline void* gw_gl_function_once(void** kept, const char* name) {
  if (!*kept) *kept = gw_gl_function(name);
  return *kept;
}

// In a function: that function of OpenGL, with its own type, and looked up once.
#define GW_GL(function)                                             \
  __extension__({                                                   \
    static void* real;                                              \
    (__typeof__(&(function)))gw_gl_function_once(&real, #function); \
  })

struct GwContext {
  int version;    // As 33 for 3.3. 0 if there is no context.
  bool embedded;  // OpenGL ES
  bool fixed;     // It has the fixed-function pipeline.
  bool shaders;
  bool modern;  // It has pixel buffers, vertex arrays and framebuffers for reading.
  bool framebuffers;
  bool uniform_blocks;
};

const struct GwContext* gw_context(void);

GLint gw_gl_integer(GLenum name);
void gw_gl_switch(GLenum feature, bool on);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_CONTEXT_H_
