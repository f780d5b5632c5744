#include "capture/preload/mutate/gl/draw.h"

#include "capture/preload/gl/checks.h"
#include "capture/preload/mutate/board.h"
#include "capture/preload/mutate/choices.h"

static void* find_get_error(const char* name) { return (void)name, GW_GL(glGetError); }
static const struct GwSurface kErrors = {.find = find_get_error};

// A list or a buffer has its own name, so that those made together have numbers in a row.
static uint32_t mesh_number(uint32_t material, uint32_t shape) {
  const struct GwContext* context = gw_context();
  GLint name = context->modern ? gw_gl_integer(GL_VERTEX_ARRAY_BINDING) : 0;
  if (!name && context->version >= 15) name = gw_gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING);
  if (!name && context->version >= 15) name = gw_gl_integer(GL_ARRAY_BUFFER_BINDING);
  return name ? (uint32_t)name : gw_mix(material, shape);
}

static bool is_flat(const struct GwProgram* program) {
  if (!GW_GL(glIsEnabled)(GL_DEPTH_TEST)) return true;
  if (program || !gw_context()->fixed) return false;
  enum { kPerspectiveTerm = 11 };
  GLfloat projection[16];
  GW_GL(glGetFloatv)(GL_PROJECTION_MATRIX, projection);
  return projection[kPerspectiveTerm] == 0;
}

static bool break_material(struct GwDraw* draw, struct GwProgram* program) {
  if (gw_mutation()->kind != kGwVerticesBent) return true;
  enum { kWhichBend = 1 };
  draw->scrambled = gw_choice(kWhichBend, 2);
  return !draw->scrambled && !gw_skew_matrix(program, &draw->uniforms);
}

void gw_begin_draw(struct GwDraw* draw, uint32_t shape) {
  const struct GwContext* context = gw_context();
  if (!context->version) return;
  gw_take_gl_errors(&kErrors);
  // What goes into a list would stay in it.
  if (context->fixed && gw_gl_integer(GL_LIST_INDEX)) return;
  const int kind = gw_mutation()->kind;
  struct GwProgram* program = gw_current_program();
  const GLuint framebuffer = gw_note_framebuffer();
  struct GwUsedTextures used = gw_used_textures(program);
  const uint32_t material = gw_mix(gw_program_name(program), used.count ? used.names[0] : 0);

  bool changes_state = gw_meet(kGwMesh, mesh_number(material, shape));
  for (int i = 0; i < used.count; ++i) {
    if (!gw_meet(kGwTexture, used.names[i]) || draw->texture.made) continue;
    if (kind == kGwDrawsDropped) changes_state = true;
    if (kind != kGwDrawsDropped) gw_change_texture(used.units[i], used.names[i], &draw->texture);
  }
  if (framebuffer) changes_state |= gw_meet(kGwPass, gw_mix(GL_FRAMEBUFFER, framebuffer));
  if (program) changes_state |= gw_meet(kGwPass, gw_mix(GL_PROGRAM, gw_program_name(program)));
  if (!used.reads_a_pass && is_flat(program))
    changes_state |= gw_meet(kGwOverlay, gw_mix(material, shape));
  if (gw_meet(kGwMaterial, material)) changes_state = break_material(draw, program);
  if (program) gw_change_uniforms(program, &draw->uniforms);
  gw_change_switches(&draw->state);
  if (changes_state) gw_change_state(&draw->state);
  draw->broken = kind != kGwNoMutation;
  gw_drop_gl_errors(&kErrors);
}

void gw_end_draw(const struct GwDraw* draw) {
  if (!draw->broken) return;
  gw_restore_state(&draw->state);
  gw_restore_uniforms(&draw->uniforms);
  gw_restore_texture(&draw->texture);
  gw_drop_gl_errors(&kErrors);
}
