// Reads and makes 2D textures. All state but the bound texture is left as it was.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_TEXEL_TRANSFER_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_TEXEL_TRANSFER_H_

#include "capture/preload/mutate/gl/context.h"
#include "capture/preload/mutate/texel_faults.h"

enum { kGwSamplingSettings = 8 };

// How a texture is sampled: its filters, its wrapping and its swizzle.
struct GwSampling {
  int count;
  GLint values[kGwSamplingSettings];
};

struct GwSampling gw_sampling_of_bound(void);

// Of `name`, which is bound. There are none if it is too large, or if OpenGL ES cannot draw to it.
struct GwTexels gw_read_texels(GLuint name);

// Returns a new texture, which is bound.
GLuint gw_upload_texels(const struct GwTexels* texels, const struct GwSampling* sampling);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_TEXEL_TRANSFER_H_
