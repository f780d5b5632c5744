#ifndef GLITCHWATCH_CAPTURE_PRELOAD_GL_READ_PIXELS_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_GL_READ_PIXELS_H_

#include <stdbool.h>

#include "capture/preload/gl/surface.h"
#include "capture/preload/session.h"

// Starts reading the frame that is about to be shown. True if that has finished too.
bool gw_start_reading(const struct GwSurface* surface, struct GwFrame* frame);
// Finishes that, a frame later, into the same slot. False if the pixels are lost.
bool gw_finish_reading(const struct GwSurface* surface, uint8_t* slot);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_GL_READ_PIXELS_H_
