// The textures that a draw call samples, and broken copies to bind in their place.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_TEXTURES_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_TEXTURES_H_

#include "capture/preload/mutate/gl/uniforms.h"

// Returns the framebuffer that is drawn to, and remembers that its textures are no art.
GLuint gw_note_framebuffer(void);

// The game's own art, in 2D textures.
struct GwUsedTextures {
  int count;
  GLint units[kGwMostUnits];
  GLuint names[kGwMostUnits];
  bool reads_a_pass;  // It also samples what the game has drawn.
};

// `program` is null for the fixed-function pipeline.
struct GwUsedTextures gw_used_textures(const struct GwProgram* program);

// What was there before.
struct GwTextureChange {
  bool made;
  GLint unit;
  GLuint name;
};

// `name` is bound at that unit.
void gw_change_texture(GLint unit, GLuint name, struct GwTextureChange* change);
void gw_restore_texture(const struct GwTextureChange* change);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_GL_TEXTURES_H_
