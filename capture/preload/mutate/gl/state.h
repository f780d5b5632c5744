// Mutations that are a change of OpenGL's plain state.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_STATE_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_STATE_H_

#include "capture/preload/mutate/gl/context.h"

// What was there before.
struct GwStateChange {
  int kind;        // A GwMutationKind.
  GLenum feature;  // One that has been switched, or 0.
  bool was_on;
  GLint integers[4];
  GLfloat colour[4];
};

// Does what the mutation says to a draw call: drops it, moves it, or has it blended, tested for
// depth, culled or transformed wrongly.
void gw_change_state(struct GwStateChange* change);
// The fog, the lights and the vertices' colours stand for uniforms where there are no shaders.
// Notes those that are on, and switches the mutation's off.
void gw_change_switches(struct GwStateChange* change);
void gw_restore_state(const struct GwStateChange* change);

// Leans a matrix of 4 by 4 as the mutation says.
void gw_skew(GLfloat* matrix);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_STATE_H_
