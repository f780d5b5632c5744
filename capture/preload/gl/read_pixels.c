// Reads the default framebuffer, and leaves every piece of OpenGL's state as it was.
#define GL_GLEXT_PROTOTYPES
#include "capture/preload/gl/read_pixels.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <stdlib.h>
#include <string.h>

#define GW_GL(function) ((__typeof__(&(function)))surface->find(#function))

static const GLenum pack_settings[] = {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                                       GL_PACK_SKIP_PIXELS};
static const GLint pack_wanted[] = {4, 0, 0, 0};

// Of the last context that was read.
static struct {
  void* context;
  bool embedded;  // OpenGL ES
  bool modern;    // Version 3 or later, with framebuffer and pixel buffer objects.
  bool has_pixel_buffers;
  // How a framebuffer object is bound for reading. Null if the context has none.
  PFNGLBINDFRAMEBUFFERPROC bind_framebuffer;
  bool reads_apart;  // One may be bound for reading, and another for drawing.
  bool software;
  GLuint buffer;
  GLsizeiptr buffer_bytes;
  bool pending;
} gl;

// Pixels that one context has started to read are lost in another.
static int context_changes;
enum { kMostContextChanges = 3 };

// Before version 3, a context has these only as extensions.
static void meet_extensions(const struct GwSurface* surface) {
  const char* names = (const char*)GW_GL(glGetString)(GL_EXTENSIONS);
  if (!names) return;
  gl.has_pixel_buffers = strstr(names, "_pixel_buffer_object") != NULL;
  const bool standard = strstr(names, "GL_ARB_framebuffer_object") != NULL;
  gl.reads_apart = standard || strstr(names, "_framebuffer_blit");
  if (strstr(names, "GL_EXT_framebuffer_object")) {
    gl.bind_framebuffer = GW_GL(glBindFramebufferEXT);
  } else if (strstr(names, "GL_OES_framebuffer_object")) {
    gl.bind_framebuffer = (PFNGLBINDFRAMEBUFFERPROC)surface->find("glBindFramebufferOES");
  } else if (standard) {
    gl.bind_framebuffer = GW_GL(glBindFramebuffer);
  }
}

static void meet_context(const struct GwSurface* surface) {
  if (gl.context == surface->context) return;
  const char* version = (const char*)GW_GL(glGetString)(GL_VERSION);
  const char* renderer = (const char*)GW_GL(glGetString)(GL_RENDERER);
  context_changes += gl.context && context_changes < kMostContextChanges;
  memset(&gl, 0, sizeof gl);
  gl.context = surface->context;
  if (!version || !renderer) return;
  gl.embedded = strstr(version, " ES") != NULL;
  const long major = strtol(version + strcspn(version, "0123456789"), NULL, 10);
  gl.modern = gl.has_pixel_buffers = gl.reads_apart = major >= 3;
  if (gl.modern || (gl.embedded && major == 2)) gl.bind_framebuffer = GW_GL(glBindFramebuffer);
  if (!gl.modern) meet_extensions(surface);
  // Its frames are in memory already, so a pixel buffer would only add a copy. The variable is for
  // tests.
  gl.software = strstr(renderer, "llvmpipe") && !getenv("GLITCHWATCH_PIXEL_BUFFER");
}

static GLint integer(const struct GwSurface* surface, GLenum name) {
  GLint value = 0;
  GW_GL(glGetIntegerv)(name, &value);
  return value;
}

// A new context may have the address of an old one, and none of its buffers.
static bool owns_buffer(const struct GwSurface* surface) {
  return gl.buffer && GW_GL(glIsBuffer)(gl.buffer);
}

static void bind_own_buffer(const struct GwSurface* surface) {
  const GLsizeiptr bytes = (GLsizeiptr)surface->width * surface->height * 4;
  if (!owns_buffer(surface)) {
    GW_GL(glGenBuffers)(1, &gl.buffer);
    gl.buffer_bytes = 0;
  }
  GW_GL(glBindBuffer)(GL_PIXEL_PACK_BUFFER, gl.buffer);
  if (bytes != gl.buffer_bytes)
    GW_GL(glBufferData)(GL_PIXEL_PACK_BUFFER, bytes, NULL, GL_STREAM_READ);
  gl.buffer_bytes = bytes;
}

static void read_pixels(const struct GwSurface* surface, void* to) {
  const bool second_es = gl.embedded && !gl.modern;
  const int settings = second_es ? 1 : 4;
  GLint pack_before[4];
  for (int i = 0; i < settings; ++i) {
    pack_before[i] = integer(surface, pack_settings[i]);
    GW_GL(glPixelStorei)(pack_settings[i], pack_wanted[i]);
  }
  const GLenum target = gl.reads_apart ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER;
  const GLenum binding = gl.reads_apart ? GL_READ_FRAMEBUFFER_BINDING : GL_FRAMEBUFFER_BINDING;
  const GLint framebuffer = gl.bind_framebuffer ? integer(surface, binding) : 0;
  if (framebuffer) gl.bind_framebuffer(target, 0);
  const GLint read_buffer = gl.embedded || !integer(surface, GL_DOUBLEBUFFER)
                                ? GL_BACK
                                : integer(surface, GL_READ_BUFFER);
  if (read_buffer != GL_BACK) GW_GL(glReadBuffer)(GL_BACK);

  GW_GL(glReadPixels)(0, 0, surface->width, surface->height, gl.embedded ? GL_RGBA : GL_BGRA,
                      GL_UNSIGNED_BYTE, to);

  if (read_buffer != GL_BACK) GW_GL(glReadBuffer)(read_buffer);
  if (framebuffer) gl.bind_framebuffer(target, framebuffer);
  for (int i = 0; i < settings; ++i) GW_GL(glPixelStorei)(pack_settings[i], pack_before[i]);
}

bool gw_start_reading(const struct GwSurface* surface, struct GwFrame* frame) {
  meet_context(surface);
  gl.pending =
      gl.modern && !gl.software && !frame->at_once && context_changes < kMostContextChanges;
  const GLint bound = gl.has_pixel_buffers ? integer(surface, GL_PIXEL_PACK_BUFFER_BINDING) : 0;
  if (gl.pending) {
    bind_own_buffer(surface);
  } else if (bound) {
    GW_GL(glBindBuffer)(GL_PIXEL_PACK_BUFFER, 0);
  }
  read_pixels(surface, gl.pending ? NULL : frame->pixels);
  if (gl.pending || bound) GW_GL(glBindBuffer)(GL_PIXEL_PACK_BUFFER, bound);
  frame->message.width = surface->width;
  frame->message.height = surface->height;
  frame->message.bgra = !gl.embedded;
  frame->message.bottom_up = 1;
  return !gl.pending;
}

bool gw_finish_reading(const struct GwSurface* surface, uint8_t* slot) {
  meet_context(surface);
  if (!gl.pending || !owns_buffer(surface)) return false;
  gl.pending = false;
  const GLint bound = integer(surface, GL_PIXEL_PACK_BUFFER_BINDING);
  GW_GL(glBindBuffer)(GL_PIXEL_PACK_BUFFER, gl.buffer);
  const void* pixels =
      GW_GL(glMapBufferRange)(GL_PIXEL_PACK_BUFFER, 0, gl.buffer_bytes, GL_MAP_READ_BIT);
  if (pixels) {
    memcpy(slot, pixels, gl.buffer_bytes);
    GW_GL(glUnmapBuffer)(GL_PIXEL_PACK_BUFFER);
  }
  GW_GL(glBindBuffer)(GL_PIXEL_PACK_BUFFER, bound);
  return pixels != NULL;
}
