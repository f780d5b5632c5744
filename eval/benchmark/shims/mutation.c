#include "mutation.h"

#include "capture/preload/gl/checks.h"
#include "capture/preload/mutate/board.h"

static struct GwMutation mutation;

struct GwDraw begin_mutation(const Stretch* s) {
  struct GwDraw draw = {0};
  for (int kind = 0; kind < kGwMutationKinds; ++kind) {
    if (!is(s, kGwNameOfKind[kind])) continue;
    mutation = (struct GwMutation){kind, .salt = s->salt};
    gw_begin_draw(&draw, 0);
  }
  return draw;
}

// In place of the board. The shim has chosen the call, so whatever that is drawn with is broken.

const struct GwMutation* gw_mutation(void) { return &mutation; }
uint32_t gw_frame_number(void) { return frame; }
bool gw_meet(enum GwSort sort, uint32_t number) {
  return (void)number, sort == kGwSortOfKind[mutation.kind];
}

// No error of a mutation's may give it away in the log.

void gw_take_gl_errors(const struct GwSurface* surface) { (void)surface; }
void gw_drop_gl_errors(const struct GwSurface* surface) {
  GLenum (*next)(void) = surface->find("glGetError");
  while (next()) continue;
}
