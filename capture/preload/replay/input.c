#include "capture/preload/replay/input.h"

#include <string.h>

#include "capture/preload/real.h"
#include "capture/preload/replay/devices.h"
#include "capture/preload/replay/event_watchers.h"
#include "capture/preload/settings.h"

enum { kMostEvents = 4 * kGwMostInputs };

static struct GwInputs frame_inputs;
static bool gathered = true;  // Nothing is given before the first frame.
static bool asked;
static union GwEvent queue[kMostEvents];
static int queued;

static void enqueue(const union GwEvent* event) {
  if (queued < kMostEvents) queue[queued++] = *event;
}

static void give(const struct GwInput* input) {
  gw_note_input(input);
  union GwEvent event = {.words = {0}};
  gw_sdl()->make_event(input, &event);
  if (gw_show_to_watchers(&event)) enqueue(&event);
}

void gw_gather_events(void) {
  asked = true;
  if (gathered) return;
  gathered = true;
  const bool recording = gw_mode() == kGwRecording;
  union GwEvent event;
  // What does not fit waits for the next frame.
  while (!(recording && frame_inputs.count == kGwMostInputs) && gw_sdl()->poll(&event)) {
    struct GwInput input = {0};
    const enum GwEventUse use = gw_sdl()->sort(&event, &input);
    if (use == kGwAsInput && recording) {
      frame_inputs.items[frame_inputs.count++] = input;
    } else if (use == kGwPassOn ||
               (use == kGwAsInput && input.kind == kGwQuit && gw_show_to_watchers(&event))) {
      enqueue(&event);  // A quit is how SDL passes on SIGTERM.
    }
  }
  for (int i = 0; i < frame_inputs.count; ++i) give(&frame_inputs.items[i]);
}

int gw_take_events(void* events, int most, bool remove, uint32_t least_type,
                   uint32_t greatest_type) {
  const size_t bytes = gw_sdl()->event_bytes;
  int taken = 0;
  int kept = 0;
  for (int i = 0; i < queued; ++i) {
    const bool wanted =
        taken < most && queue[i].type >= least_type && queue[i].type <= greatest_type;
    if (wanted && events) memcpy((char*)events + taken * bytes, &queue[i], bytes);
    taken += wanted;
    if (!wanted || !remove) queue[kept++] = queue[i];
  }
  queued = kept;
  return taken;
}

void gw_take_inputs(struct GwInputs* given) {
  if (gw_mode() == kGwRecording) *given = frame_inputs;
}

void gw_next_inputs(const struct GwReply* reply) {
  static bool attached;
  if (reply->needs_pad && !attached && gw_sdl()) attached = gw_sdl()->attach_pad();
  frame_inputs = reply->inputs;
  gathered = false;
}

uint32_t SDL_WasInit(uint32_t parts);  // NOLINT(readability-identifier-naming)

// A game may load SDL for its sound or its controllers alone.
enum GwInputState gw_input_state(void) {
  enum { kVideo = 0x20 };
  if (!gw_sdl() || !GW_REAL(SDL_WasInit)(kVideo)) return kGwNoSdl;
  return asked ? kGwInputRead : kGwInputUnread;
}
