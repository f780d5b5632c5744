// For dsda-doom's software renderer: makes passing faults in the tables that it draws from. The
// program exports their names.
#include <dlfcn.h>

#include "capture/preload/real.h"
#include "doom_bot.h"
#include "harness.h"

extern int *texturetranslation, *flattranslation, numtextures, numflats, projectiony;
int R_TextureNumForName(const char* name);
int R_FlatNumForName(const char* name);

// With no stretch, every texture is itself again. games/freedoom.py makes the stand-ins.
static void translate(const Stretch* s) {
  const int hole = s && is(s, "hall_of_mirrors"), missing = s && is(s, "texture_missing");
  const int wall = hole ? 0 : R_TextureNumForName(missing ? "ZZWOLF1" : "ZZWOLF9");
  const int flat = R_FlatNumForName(missing ? "RROCK20" : "RROCK19");
  for (int i = 0; i < numtextures; ++i) texturetranslation[i] = i && s && chosen(s, i) ? wall : i;
  for (int i = 0; i < numflats; ++i) flattranslation[i] = s && !hole && chosen(s, ~i) ? flat : i;
}

static void break_next_frame(void) {
  static int true_projection;
  const Stretch *s = stretch_at(frame), *before = stretch_at(frame - 1);
  const Stretch* either = s ? s : before;
  if (!either) return;
  if (!is(either, "geometry_corruption")) return translate(s);
  // Walls are drawn to another scale than floors, and than they were a moment ago.
  if (!before) true_projection = projectiony;
  projectiony = s ? true_projection * between(0.45f, 1.7f, s->salt, frame / 4) : true_projection;
}

GW_EXPORT void SDL_RenderPresent(void* renderer) {
  void (*real)(void*) = dlsym(RTLD_NEXT, "SDL_RenderPresent");
  play_frame();
  end_frame();
  real(renderer);
  break_next_frame();
}
