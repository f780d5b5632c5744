#ifndef GLITCHWATCH_CAPTURE_PRELOAD_GL_CHECKS_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_GL_CHECKS_H_

// Notes the shaders that the game compiles, and the errors that OpenGL has for it.

#include <stdbool.h>

#include "capture/preload/gl/surface.h"
#include "capture/preload/real.h"

bool gw_is_checked(const char* name);
// What the game is to get when it looks for such a function with `find`.
void* gw_checked_function(GwLookup* find, void* library, const char* name);

// Notes the errors that the game has not asked for, and keeps one for when it does.
void gw_take_gl_errors(const struct GwSurface* surface);
// Drops those since then, which are not the game's.
void gw_drop_gl_errors(const struct GwSurface* surface);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_GL_CHECKS_H_
