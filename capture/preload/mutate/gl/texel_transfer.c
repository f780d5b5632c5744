#include "capture/preload/mutate/gl/texel_transfer.h"

#include <stdlib.h>

enum { kMostTexels = 4096 * 4096, kStoreSettings = 4 };

static const GLenum kSampling[kGwSamplingSettings] = {
    GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S,    GL_TEXTURE_WRAP_T,
    GL_TEXTURE_SWIZZLE_R,  GL_TEXTURE_SWIZZLE_G,  GL_TEXTURE_SWIZZLE_B, GL_TEXTURE_SWIZZLE_A};

// The state that steers a transfer in one direction.
struct Direction {
  GLenum buffer, binding;
  GLenum settings[kStoreSettings];
};

static const struct Direction kPacking = {
    GL_PIXEL_PACK_BUFFER,
    GL_PIXEL_PACK_BUFFER_BINDING,
    {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS}};
static const struct Direction kUnpacking = {
    GL_PIXEL_UNPACK_BUFFER,
    GL_PIXEL_UNPACK_BUFFER_BINDING,
    {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS}};

struct Store {
  GLint buffer;
  GLint settings[kStoreSettings];
};

static const struct Store kPlainStore = {0, {4}};

// Returns what was set before.
static struct Store set_store(const struct Direction* direction, struct Store store) {
  const struct GwContext* context = gw_context();
  struct Store before = {0};
  for (int i = 0; i < (context->embedded && !context->modern ? 1 : kStoreSettings); ++i) {
    before.settings[i] = gw_gl_integer(direction->settings[i]);
    GW_GL(glPixelStorei)(direction->settings[i], store.settings[i]);
  }
  if (context->version < 21) return before;
  before.buffer = gw_gl_integer(direction->binding);
  GW_GL(glBindBuffer)(direction->buffer, store.buffer);
  return before;
}

struct GwSampling gw_sampling_of_bound(void) {
  const bool swizzles = gw_context()->version >= (gw_context()->embedded ? 30 : 33);
  struct GwSampling sampling = {swizzles ? kGwSamplingSettings : 4};
  for (int i = 0; i < sampling.count; ++i)
    GW_GL(glGetTexParameteriv)(GL_TEXTURE_2D, kSampling[i], &sampling.values[i]);
  return sampling;
}

static GLint of_first_level(GLenum name) {
  GLint value = 0;
  GW_GL(glGetTexLevelParameteriv)(GL_TEXTURE_2D, 0, name, &value);
  return value;
}

// One that bytes of RGBA can fill, and that a shader reads as it does the bound texture's.
static GLint format_for_copy(void) {
  const GLint format = of_first_level(GL_TEXTURE_INTERNAL_FORMAT);
  const bool srgb = (format >= GL_SRGB && format <= GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT) ||
                    format == GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM;
  if (srgb) return GL_SRGB8_ALPHA8;
  return gw_context()->embedded || of_first_level(GL_TEXTURE_COMPRESSED) ? GL_RGBA : format;
}

static bool read_by_framebuffer(GLuint name, const struct GwTexels* texels) {
  const GLenum target = gw_context()->modern ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER;
  const GLint bound =
      gw_gl_integer(gw_context()->modern ? GL_READ_FRAMEBUFFER_BINDING : GL_FRAMEBUFFER_BINDING);
  GLuint framebuffer = 0;
  GW_GL(glGenFramebuffers)(1, &framebuffer);
  GW_GL(glBindFramebuffer)(target, framebuffer);
  GW_GL(glFramebufferTexture2D)(target, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name, 0);
  const bool readable = GW_GL(glCheckFramebufferStatus)(target) == GL_FRAMEBUFFER_COMPLETE;
  if (readable)
    GW_GL(glReadPixels)(0, 0, texels->width, texels->height, GL_RGBA, GL_UNSIGNED_BYTE,
                        texels->rgba);
  GW_GL(glBindFramebuffer)(target, bound);
  GW_GL(glDeleteFramebuffers)(1, &framebuffer);
  return readable;
}

struct GwTexels gw_read_texels(GLuint name) {
  const struct GwContext* context = gw_context();
  // Before version 3.1, OpenGL ES does not tell a texture's size.
  if (context->embedded && context->version < 31) return (struct GwTexels){0};
  struct GwTexels texels = {of_first_level(GL_TEXTURE_WIDTH), of_first_level(GL_TEXTURE_HEIGHT),
                            format_for_copy()};
  const size_t count = (size_t)texels.width * texels.height;
  if (count > 0 && count <= kMostTexels) texels.rgba = calloc(count, 4);
  if (!texels.rgba) return texels;
  const struct Store store = set_store(&kPacking, kPlainStore);
  if (!context->embedded) {
    GW_GL(glGetTexImage)(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.rgba);
  } else if (!read_by_framebuffer(name, &texels)) {
    free(texels.rgba);
    texels.rgba = NULL;
  }
  set_store(&kPacking, store);
  return texels;
}

GLuint gw_upload_texels(const struct GwTexels* texels, const struct GwSampling* sampling) {
  GLuint name = 0;
  GW_GL(glGenTextures)(1, &name);
  GW_GL(glBindTexture)(GL_TEXTURE_2D, name);
  const struct Store store = set_store(&kUnpacking, kPlainStore);
  GW_GL(glTexImage2D)(GL_TEXTURE_2D, 0, texels->format ? texels->format : GL_RGBA, texels->width,
                      texels->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels->rgba);
  set_store(&kUnpacking, store);
  for (int i = 0; i < sampling->count; ++i)
    GW_GL(glTexParameteri)(GL_TEXTURE_2D, kSampling[i], sampling->values[i]);
  const bool mipmapped = sampling->values[0] != GL_NEAREST && sampling->values[0] != GL_LINEAR;
  if (mipmapped && gw_context()->framebuffers) {
    GW_GL(glGenerateMipmap)(GL_TEXTURE_2D);
  } else if (mipmapped) {
    GW_GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  }
  // A sampler object may ask for levels that it does not have.
  if (!mipmapped && gw_context()->modern)
    GW_GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
  return name;
}
