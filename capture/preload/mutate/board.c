#include "capture/preload/mutate/board.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "capture/link/messages.h"
#include "capture/preload/mutate/choices.h"
#include "capture/preload/mutator.h"

static struct GwBoard unshared;
static struct GwBoard* _Atomic board = &unshared;

// It is there by the first frame's reply. Our own hook for `open` would note it as the game's.
static void map_board(void) {
  const char* socket = getenv(GW_SOCKET);
  const char* slash = socket ? strrchr(socket, '/') : NULL;
  if (!slash) return;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*s/" GW_BOARD_FILE, (int)(slash - socket), socket);
  const int file = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
  if (file < 0) return;
  void* shared = mmap(NULL, sizeof unshared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (shared != MAP_FAILED) board = shared;
  close(file);
}

bool gw_is_clock_held(void) {
  if (board == &unshared) map_board();
  return board->clock_held;
}

uint32_t gw_frame_number(void) { return board->frame; }
const struct GwMutation* gw_mutation(void) { return &board->mutation; }

bool gw_meet(enum GwSort sort, uint32_t number) {
  enum { kMostSteps = 16 };
  const uint32_t start = gw_mix(sort, number);
  for (uint32_t step = 0; step < kMostSteps; ++step) {
    struct GwThing* thing = &board->things[(start + step) % kGwMostThings];
    if (thing->sort == kGwNoThing) *thing = (struct GwThing){sort, number};
    if (thing->sort == (int32_t)sort && thing->number == number) break;
  }
  const struct GwMutation* mutation = gw_mutation();
  return kGwSortOfKind[mutation->kind] == sort && number - mutation->first < mutation->count;
}
