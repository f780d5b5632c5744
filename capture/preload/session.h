// What OpenGL and Vulkan share: which frames of this process are read, and where they go. Any
// thread may call these.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_SESSION_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_SESSION_H_

#include <stdbool.h>

#include "capture/link/messages.h"

// A frame that is being read.
struct GwFrame {
  uint8_t* pixels;
  bool at_once;              // It must be ended before the game goes on.
  struct GwMessage message;  // The reader fills in how the pixels lie.
};

// The watched window's area, or 0 for any other window.
int64_t gw_watched_area(uint64_t window);

// Call before each swap. If it returns true, the frame is to be read, and then ended in one of the
// four ways below. `closing_is_seen` promises a call of gw_window_closed.
bool gw_begin_frame(uint64_t window, int64_t area, bool closing_is_seen, struct GwFrame* frame);

// With a fixed clock, this waits for `watch`, and moves the game's clock and input on.
void gw_deliver_frame(struct GwFrame* frame);
// It has nothing to show, or its window or context has been replaced.
void gw_drop_frame(struct GwFrame* frame);
// It was shown, and could not be read.
void gw_lose_frame(struct GwFrame* frame);
// No frame of that window can be read.
void gw_refuse_frame(struct GwFrame* frame, enum GwObstacle obstacle);

void gw_window_closed(uint64_t window);

bool gw_fits_a_slot(int64_t width, int64_t height);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_SESSION_H_
