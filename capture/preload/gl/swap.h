#ifndef GLITCHWATCH_CAPTURE_PRELOAD_GL_SWAP_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_GL_SWAP_H_

#include <stdbool.h>

#include "capture/preload/gl/surface.h"

// Call before each swap.
void gw_on_gl_swap(const struct GwWindow* window);

bool gw_has_swapped_gl(void);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_GL_SWAP_H_
