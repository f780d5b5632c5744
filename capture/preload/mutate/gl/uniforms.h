// The current program's uniforms, and mutations of them.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_UNIFORMS_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_UNIFORMS_H_

#include <stdint.h>

#include "capture/preload/mutate/gl/context.h"

enum { kGwMostUnits = 8, kGwMostChangedUniforms = 8 };

struct GwProgram;

// Null if none is in use. It is valid until the next call in this thread.
struct GwProgram* gw_current_program(void);
GLuint gw_program_name(const struct GwProgram* program);
// The texture units of its 2D samplers, and their count.
int gw_sampled_units(const struct GwProgram* program, GLint units[kGwMostUnits]);

// What was there before.
struct GwUniformChange {
  int count;
  struct GwUniformValue {
    GLint location;
    GLenum type;
    GLfloat values[16];
  } values[kGwMostChangedUniforms];
  // A block's buffer is the game's, so a changed copy is bound in its place.
  GLuint copy;
  GLint binding, buffer, start, size;
};

// Notes the program's uniforms, and changes those of the mutation.
void gw_change_uniforms(struct GwProgram* program, struct GwUniformChange* change);
// False if the program has no matrix outside a block, or is null.
bool gw_skew_matrix(const struct GwProgram* program, struct GwUniformChange* change);
void gw_restore_uniforms(const struct GwUniformChange* change);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_UNIFORMS_H_
