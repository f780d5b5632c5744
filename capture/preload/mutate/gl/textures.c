#include "capture/preload/mutate/gl/textures.h"

#include <stdlib.h>

#include "capture/preload/mutate/board.h"
#include "capture/preload/mutate/choices.h"
#include "capture/preload/mutate/gl/texel_transfer.h"
#include "capture/preload/mutate/texel_faults.h"

enum { kFixedUnits = 4, kMostDrawnTo = 256, kMostCopies = 32, kRecentArt = 64 };
enum { kWhichOther = 30 };

static _Thread_local struct {
  GLuint drawn_to[kMostDrawnTo];  // By the name's lowest bits, as `art` is.
  GLuint art[kRecentArt];
  // A texture may be streamed, so its copy is good for one frame.
  struct Copy {
    GLuint of;
    uint32_t frame;
    GLuint name;
  } copies[kMostCopies];
} known;

GLuint gw_note_framebuffer(void) {
  static const GLenum kPoints[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
  const GLuint framebuffer = gw_context()->framebuffers ? gw_gl_integer(GL_FRAMEBUFFER_BINDING) : 0;
  for (size_t i = 0; framebuffer && i < sizeof kPoints / sizeof *kPoints; ++i) {
    GLint value = 0;
    __typeof__(&glGetFramebufferAttachmentParameteriv) ask =
        GW_GL(glGetFramebufferAttachmentParameteriv);
    ask(GL_FRAMEBUFFER, kPoints[i], GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &value);
    if (value != GL_TEXTURE) continue;
    ask(GL_FRAMEBUFFER, kPoints[i], GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &value);
    known.drawn_to[value % kMostDrawnTo] = value;
  }
  return framebuffer;
}

struct GwUsedTextures gw_used_textures(const struct GwProgram* program) {
  struct GwUsedTextures used = {0};
  GLint units[kGwMostUnits] = {0, 1, 2, 3};
  const int fixed_units = gw_context()->fixed ? kFixedUnits : 0;
  const int count = program ? gw_sampled_units(program, units) : fixed_units;
  const GLint active = gw_gl_integer(GL_ACTIVE_TEXTURE);
  for (int i = 0; i < count; ++i) {
    GW_GL(glActiveTexture)(GL_TEXTURE0 + units[i]);
    if (!program && !GW_GL(glIsEnabled)(GL_TEXTURE_2D)) continue;
    const GLuint name = gw_gl_integer(GL_TEXTURE_BINDING_2D);
    if (name && known.drawn_to[name % kMostDrawnTo] == name) {
      used.reads_a_pass = true;
    } else {
      used.units[used.count] = units[i];
      used.names[used.count++] = name;
      // Only while nothing is swapped, so that the choice stays the same.
      if (gw_mutation()->kind != kGwTextureSwapped) known.art[name % kRecentArt] = name;
    }
  }
  GW_GL(glActiveTexture)(active);
  return used;
}

// The first texture of the game's from a place that the mutation chooses.
static GLuint other_art(GLuint name) {
  const uint32_t start = gw_choice(kWhichOther, kRecentArt);
  for (uint32_t i = 0; i < kRecentArt; ++i) {
    const GLuint other = known.art[(start + 23 * i) % kRecentArt];
    if (other && other != name && GW_GL(glIsTexture)(other)) return other;
  }
  return name;
}

// Leaves any texture bound. Returns 0 if the bound one cannot be read.
static GLuint make_copy(GLuint name) {
  const struct GwSampling sampling = gw_sampling_of_bound();
  if (gw_mutation()->kind == kGwTextureSwapped) {
    name = other_art(name);
    GW_GL(glBindTexture)(GL_TEXTURE_2D, name);
  }
  struct GwTexels texels = gw_read_texels(name);
  if (!texels.rgba && gw_mutation()->kind == kGwTextureMissing) texels = gw_blank_texels();
  const GLuint copy = gw_break_texels(&texels) ? gw_upload_texels(&texels, &sampling) : 0;
  free(texels.rgba);
  return copy;
}

void gw_change_texture(GLint unit, GLuint name, struct GwTextureChange* change) {
  const GLint active = gw_gl_integer(GL_ACTIVE_TEXTURE);
  GW_GL(glActiveTexture)(GL_TEXTURE0 + unit);
  struct Copy* copy = &known.copies[name % kMostCopies];
  if (copy->of != name || copy->frame != gw_frame_number()) {
    if (copy->name) GW_GL(glDeleteTextures)(1, &copy->name);
    *copy = (struct Copy){name, gw_frame_number(), make_copy(name)};
  }
  GW_GL(glBindTexture)(GL_TEXTURE_2D, copy->name ? copy->name : name);
  GW_GL(glActiveTexture)(active);
  *change = (struct GwTextureChange){true, unit, name};
}

void gw_restore_texture(const struct GwTextureChange* change) {
  if (!change->made) return;
  const GLint active = gw_gl_integer(GL_ACTIVE_TEXTURE);
  GW_GL(glActiveTexture)(GL_TEXTURE0 + change->unit);
  GW_GL(glBindTexture)(GL_TEXTURE_2D, change->name);
  GW_GL(glActiveTexture)(active);
}
