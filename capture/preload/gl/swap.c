#include "capture/preload/gl/swap.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "capture/preload/gl/checks.h"
#include "capture/preload/gl/read_pixels.h"
#include "capture/preload/session.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool swapped;
static struct GwFrame started;  // If it has pixels, they come at its window's next swap.

static void end_started(const struct GwSurface* surface) {
  const bool read = surface && surface->context && gw_finish_reading(surface, started.pixels);
  (read ? gw_deliver_frame : gw_drop_frame)(&started);
  started.pixels = NULL;
}

static bool start_reading(const struct GwSurface* surface, struct GwFrame* frame) {
  gw_take_gl_errors(surface);
  const bool done = gw_start_reading(surface, frame);
  gw_drop_gl_errors(surface);
  return done;
}

static void read_frame(const struct GwSurface* surface, struct GwFrame* frame) {
  if (started.pixels) end_started(NULL);
  if (surface->width <= 0 || surface->height <= 0) {
    gw_drop_frame(frame);
  } else if (!surface->context) {
    gw_lose_frame(frame);
  } else if (!gw_fits_a_slot(surface->width, surface->height)) {
    gw_refuse_frame(frame, kGwTooLarge);
  } else if (start_reading(surface, frame)) {
    gw_deliver_frame(frame);
  } else {
    started = *frame;
  }
}

void gw_on_gl_swap(const struct GwWindow* window) {
  static struct GwFrame frame;
  const int error = errno;
  swapped = true;
  pthread_mutex_lock(&mutex);
  int64_t area = gw_watched_area(window->id);
  const bool finishing = started.pixels && started.message.window == window->id;
  const bool described = finishing || area == 0;
  struct GwSurface surface = {0};
  if (described) {
    surface = window->describe(window);
    area = (int64_t)surface.width * surface.height;
  }
  if (finishing) end_started(&surface);
  if (gw_begin_frame(window->id, area, false, &frame)) {
    if (!described) surface = window->describe(window);
    read_frame(&surface, &frame);
  }
  pthread_mutex_unlock(&mutex);
  errno = error;
}

bool gw_has_swapped_gl(void) { return swapped; }
