#include "capture/preload/mutate/gl/state.h"

#include <stddef.h>

#include "capture/preload/mutate/board.h"
#include "capture/preload/mutate/choices.h"

enum { kWhichWay = 10, kWhichAcross, kWhichDown, kWhichSkew };

static void set_feature(struct GwStateChange* change, GLenum feature, bool on) {
  change->feature = feature;
  change->was_on = GW_GL(glIsEnabled)(feature);
  gw_gl_switch(feature, on);
}

// With an empty scissor box the call still runs, so what it feeds back to the game is the same.
static void drop(struct GwStateChange* change) {
  GW_GL(glGetIntegerv)(GL_SCISSOR_BOX, change->integers);
  set_feature(change, GL_SCISSOR_TEST, true);
  GW_GL(glScissor)(0, 0, 0, 0);
}

static void move(struct GwStateChange* change) {
  GLint* box = change->integers;
  GW_GL(glGetIntegerv)(GL_VIEWPORT, box);
  GW_GL(glViewport)(box[0] + (GLint)((float)box[2] * gw_between(kWhichAcross, -0.25F, 0.25F)),
                    box[1] + (GLint)((float)box[3] * gw_between(kWhichDown, -0.25F, 0.25F)), box[2],
                    box[3]);
}

static void blend_wrongly(struct GwStateChange* change) {
  static const GLenum kFactors[][2] = {{GL_ONE, GL_ZERO},
                                       {GL_ONE, GL_ONE},
                                       {GL_DST_COLOR, GL_ZERO},
                                       {GL_ONE_MINUS_DST_COLOR, GL_ZERO},
                                       {GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR}};
  static const GLenum kNames[] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
                                  GL_BLEND_DST_ALPHA};
  for (int i = 0; i < 4; ++i) change->integers[i] = gw_gl_integer(kNames[i]);
  const GLenum* factors = kFactors[gw_choice(kWhichWay, sizeof kFactors / sizeof *kFactors)];
  set_feature(change, GL_BLEND, true);
  GW_GL(glBlendFuncSeparate)(factors[0], factors[1], change->integers[2], change->integers[3]);
}

void gw_skew(GLfloat* matrix) {
  for (int column = 0; column < 3; ++column) {
    const float lean = gw_between(kWhichSkew + column, -0.4F, 0.4F);
    for (int row = 0; row < 4; ++row)
      matrix[4 * column + row] += lean * matrix[4 * ((column + 1) % 3) + row];
  }
}

static void skew_model(struct GwStateChange* change) {
  GLfloat matrix[16];
  GW_GL(glGetFloatv)(GL_MODELVIEW_MATRIX, matrix);
  gw_skew(matrix);
  change->integers[0] = gw_gl_integer(GL_MATRIX_MODE);
  GW_GL(glMatrixMode)(GL_MODELVIEW);
  GW_GL(glPushMatrix)();
  GW_GL(glLoadMatrixf)(matrix);
  GW_GL(glMatrixMode)(change->integers[0]);
}

void gw_change_state(struct GwStateChange* change) {
  const int kind = gw_mutation()->kind;
  if (kind == kGwVerticesBent && !gw_context()->fixed) return;
  change->kind = kind;
  switch (kind) {
    case kGwHudMoved:
      move(change);
      break;
    case kGwBlendingWrong:
      blend_wrongly(change);
      break;
    case kGwDepthWrong:
      change->integers[0] = gw_gl_integer(GL_DEPTH_FUNC);
      GW_GL(glDepthFunc)(gw_choice(kWhichWay, 3) ? GL_ALWAYS : GL_GREATER);
      break;
    case kGwCullingWrong:
      change->integers[0] = gw_gl_integer(GL_FRONT_FACE);
      set_feature(change, GL_CULL_FACE, true);
      GW_GL(glFrontFace)(change->integers[0] == GL_CCW ? GL_CW : GL_CCW);
      break;
    case kGwVerticesBent:
      skew_model(change);
      break;
    default:
      change->kind = kGwDrawsDropped;
      drop(change);
  }
}

void gw_change_switches(struct GwStateChange* change) {
  static const GLenum kSwitches[] = {GL_FOG,    GL_LIGHTING,   GL_LIGHT0,
                                     GL_LIGHT1, GL_ALPHA_TEST, GL_COLOR_ARRAY};
  for (size_t i = 0; gw_context()->fixed && i < sizeof kSwitches / sizeof *kSwitches; ++i) {
    const GLenum feature = kSwitches[i];
    if (!GW_GL(glIsEnabled)(feature) || !gw_meet(kGwUniform, feature)) continue;
    const bool lost = gw_mutation()->kind == kGwUniformLost;
    if (feature != GL_COLOR_ARRAY) {
      if (lost) set_feature(change, feature, false);
      return;
    }
    change->kind = kGwUniformLost;
    GW_GL(glGetFloatv)(GL_CURRENT_COLOR, change->colour);
    GW_GL(glDisableClientState)(GL_COLOR_ARRAY);
    GLfloat colour[4] = {1, 1, 1, 1};
    for (int c = 0; c < 3 && !lost; ++c) colour[c] = gw_between(kWhichSkew + c, 0.3F, 1);
    GW_GL(glColor4fv)(colour);
    return;
  }
}

void gw_restore_state(const struct GwStateChange* change) {
  const GLint* was = change->integers;
  if (change->feature) gw_gl_switch(change->feature, change->was_on);
  switch (change->kind) {
    case kGwDrawsDropped:
      GW_GL(glScissor)(was[0], was[1], was[2], was[3]);
      break;
    case kGwHudMoved:
      GW_GL(glViewport)(was[0], was[1], was[2], was[3]);
      break;
    case kGwBlendingWrong:
      GW_GL(glBlendFuncSeparate)(was[0], was[1], was[2], was[3]);
      break;
    case kGwDepthWrong:
      GW_GL(glDepthFunc)(was[0]);
      break;
    case kGwCullingWrong:
      GW_GL(glFrontFace)(was[0]);
      break;
    case kGwVerticesBent:
      GW_GL(glMatrixMode)(GL_MODELVIEW);
      GW_GL(glPopMatrix)();
      GW_GL(glMatrixMode)(was[0]);
      break;
    case kGwUniformLost:
      GW_GL(glEnableClientState)(GL_COLOR_ARRAY);
      GW_GL(glColor4fv)(change->colour);
      break;
    default:
      break;
  }
}
