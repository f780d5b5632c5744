#include "capture/preload/mutate/gl/context.h"

#include <stdlib.h>
#include <string.h>

#include "capture/preload/real.h"

void* gw_gl_function(const char* name) {
  void* (*find)(const char*) = gw_real("glXGetProcAddressARB");
  if (!find) find = gw_real("eglGetProcAddress");
  return find ? find(name) : gw_real(name);
}

static struct GwContext describe(const char* version) {
  char* rest = NULL;
  const long major = strtol(version + strcspn(version, "0123456789"), &rest, 10);
  struct GwContext context = {(int)(10 * major + (*rest ? strtol(rest + 1, NULL, 10) : 0)),
                              strstr(version, " ES") != NULL};
  const bool core = !context.embedded && context.version >= 32 &&
                    (gw_gl_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT);
  context.fixed = !context.embedded && !core;
  context.shaders = major >= 2;
  context.modern = major >= 3;
  context.framebuffers = context.modern || (context.embedded && context.shaders);
  context.uniform_blocks = context.version >= (context.embedded ? 30 : 31);
  return context;
}

const struct GwContext* gw_context(void) {
  static _Thread_local const char* known;
  static _Thread_local struct GwContext context;
  const char* version = (const char*)GW_GL(glGetString)(GL_VERSION);
  if (version != known) context = version ? describe(version) : (struct GwContext){0};
  known = version;
  return &context;
}

GLint gw_gl_integer(GLenum name) {
  GLint value = 0;
  GW_GL(glGetIntegerv)(name, &value);
  return value;
}

void gw_gl_switch(GLenum feature, bool on) {
  on ? GW_GL(glEnable)(feature) : GW_GL(glDisable)(feature);
}
