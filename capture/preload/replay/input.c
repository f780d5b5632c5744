#include "capture/preload/replay/input.h"

#include <string.h>

#include "capture/preload/real.h"
#include "capture/preload/replay/event_watchers.h"
#include "capture/preload/settings.h"

enum { kMostEvents = 4 * kGwMostInputs };

static struct GwInputs frame_inputs;
static bool gathered = true;  // Nothing is given before the first frame.
static bool asked;
static union GwEvent queue[kMostEvents];
static int queued;
static struct GwDevices devices;

bool gw_stands_between(void) { return gw_mode() != kGwFreely && gw_sdl(); }

struct GwDevices* gw_devices(void) { return &devices; }

int gw_control(enum GwInputKind kind, int which) {
  return devices.controls[kind][(unsigned)which % kGwControls];
}

static void enqueue(const union GwEvent* event) {
  if (queued < kMostEvents) queue[queued++] = *event;
}

static void give(const struct GwInput* input) {
  const int32_t* v = input->values;
  if (input->kind == kGwKey) {
    devices.keys[(unsigned)v[0] % kGwKeys] = v[1] != 0;
    devices.modifiers = v[3];
  } else if (input->kind == kGwMouse) {
    devices.x = v[0], devices.y = v[1];
    devices.moved_x += v[2], devices.moved_y += v[3];
  } else if (input->kind == kGwButton) {
    const uint32_t bit = 1U << ((unsigned)v[0] - 1) % 32;
    devices.buttons = v[1] ? devices.buttons | bit : devices.buttons & ~bit;
  }
  devices.controls[input->kind][(unsigned)v[0] % kGwControls] = v[1];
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
