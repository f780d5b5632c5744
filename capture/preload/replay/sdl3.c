// SDL 3's events. A replay holds whole numbers, so a game is
// given those when it is recorded too.
#include <SDL3/SDL.h>
#include <string.h>

#include "capture/preload/real.h"
#include "capture/preload/replay/devices.h"
#include "capture/preload/replay/sdl_version.h"
#include "capture/preload/settings.h"

_Static_assert(sizeof(SDL_Event) <= sizeof(union GwEvent) && (int)SDL_SCANCODE_COUNT == kGwKeys,
               "");

static SDL_JoystickID pad;

static bool poll_event(union GwEvent* event) { return GW_REAL(SDL_PollEvent)((SDL_Event*)event); }

// What is left over is added to the next change, so that slow movement is not lost.
static int32_t whole_part(float change, float* left_over) {
  *left_over += change;
  const int32_t whole = (int32_t)*left_over;
  *left_over -= (float)whole;
  return whole;
}

static bool input_of(const SDL_Event* e, struct GwInput* input) {
  static float left_over[4];
  switch (e->type) {
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP:
      *input = (struct GwInput){
          kGwKey, {e->key.scancode, e->key.down, (int32_t)e->key.key, e->key.mod, e->key.repeat}};
      return true;
    case SDL_EVENT_TEXT_INPUT:
      *input = (struct GwInput){kGwText};
      GW_REAL(SDL_utf8strlcpy)(input->text, e->text.text, kGwInputText);
      return true;
    case SDL_EVENT_MOUSE_MOTION:
      *input = (struct GwInput){
          kGwMouse,
          {(int32_t)e->motion.x, (int32_t)e->motion.y, whole_part(e->motion.xrel, &left_over[0]),
           whole_part(e->motion.yrel, &left_over[1]), (int32_t)e->motion.state}};
      return true;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
      *input = (struct GwInput){kGwButton,
                                {e->button.button, e->button.down, (int32_t)e->button.x,
                                 (int32_t)e->button.y, e->button.clicks}};
      return true;
    case SDL_EVENT_MOUSE_WHEEL:
      *input = (struct GwInput){
          kGwWheel, {whole_part(e->wheel.x, &left_over[2]), whole_part(e->wheel.y, &left_over[3])}};
      return true;
    case SDL_EVENT_GAMEPAD_AXIS_MOTION:
      *input = (struct GwInput){kGwPadAxis, {e->gaxis.axis, e->gaxis.value}};
      return true;
    case SDL_EVENT_GAMEPAD_BUTTON_DOWN:
    case SDL_EVENT_GAMEPAD_BUTTON_UP:
      *input = (struct GwInput){kGwPadButton, {e->gbutton.button, e->gbutton.down}};
      return true;
    case SDL_EVENT_JOYSTICK_AXIS_MOTION:
      *input = (struct GwInput){kGwJoyAxis, {e->jaxis.axis, e->jaxis.value}};
      return true;
    case SDL_EVENT_JOYSTICK_BUTTON_DOWN:
    case SDL_EVENT_JOYSTICK_BUTTON_UP:
      *input = (struct GwInput){kGwJoyButton, {e->jbutton.button, e->jbutton.down}};
      return true;
    case SDL_EVENT_JOYSTICK_HAT_MOTION:
      *input = (struct GwInput){kGwJoyHat, {e->jhat.hat, e->jhat.value}};
      return true;
    default:
      *input = (struct GwInput){kGwQuit};
      return e->type == SDL_EVENT_QUIT;
  }
}

// Those about the focus, and input that a replay cannot hold: some of that points to text that SDL
// soon frees.
static bool is_withheld(Uint32 type) {
  return type == SDL_EVENT_WINDOW_MINIMIZED || type == SDL_EVENT_WINDOW_OCCLUDED ||
         (type >= SDL_EVENT_WINDOW_MOUSE_ENTER && type <= SDL_EVENT_WINDOW_FOCUS_LOST) ||
         type == SDL_EVENT_TEXT_EDITING || type == SDL_EVENT_TEXT_EDITING_CANDIDATES ||
         (type >= SDL_EVENT_FINGER_DOWN && type < SDL_EVENT_AUDIO_DEVICE_ADDED) ||
         (type >= SDL_EVENT_PEN_PROXIMITY_IN && type < SDL_EVENT_CAMERA_DEVICE_ADDED);
}

// By the type alone, since reading a movement uses up what was left over.
static bool passes_on(const union GwEvent* event) {
  const SDL_Event empty = {event->type};
  struct GwInput input;
  return event->type != SDL_EVENT_TEXT_INPUT && event->type != SDL_EVENT_MOUSE_MOTION &&
         event->type != SDL_EVENT_MOUSE_WHEEL && !input_of(&empty, &input) &&
         !is_withheld(event->type);
}

static enum GwEventUse sort_event(union GwEvent* event, struct GwInput* input) {
  SDL_Event* e = (SDL_Event*)event;
  e->common.timestamp = SDL_GetTicksNS();
  if (!input_of(e, input)) return is_withheld(e->type) ? kGwWithhold : kGwPassOn;
  const bool of_pad = input->kind >= kGwPadAxis && input->kind <= kGwJoyHat;
  if (of_pad && gw_mode() == kGwRecording) pad = e->jaxis.which;
  return kGwAsInput;
}

// It lasts for longer than its event can wait in the queue.
static const char* keep_text(const char* text) {
  enum { kKept = 8 * kGwMostInputs };
  static char texts[kKept][kGwInputText];
  static unsigned count;
  return memcpy(texts[count++ % kKept], text, kGwInputText - 1);
}

static SDL_Event event_of(const struct GwInput* input, SDL_WindowID window) {
  const int32_t* v = input->values;
  const Uint8 which = (Uint8)v[0];
  const bool down = v[1] != 0;
  switch (input->kind) {
    case kGwKey:
      return (SDL_Event){.key = {down ? SDL_EVENT_KEY_DOWN : SDL_EVENT_KEY_UP, .windowID = window,
                                 .scancode = (SDL_Scancode)v[0], .key = (SDL_Keycode)v[2],
                                 .mod = (SDL_Keymod)v[3], .down = down, .repeat = v[4] != 0}};
    case kGwText:
      return (SDL_Event){
          .text = {SDL_EVENT_TEXT_INPUT, .windowID = window, .text = keep_text(input->text)}};
    case kGwMouse:
      return (SDL_Event){.motion = {SDL_EVENT_MOUSE_MOTION, .windowID = window,
                                    .state = (Uint32)v[4], .x = (float)v[0], .y = (float)v[1],
                                    .xrel = (float)v[2], .yrel = (float)v[3]}};
    case kGwButton:
      return (SDL_Event){.button = {down ? SDL_EVENT_MOUSE_BUTTON_DOWN : SDL_EVENT_MOUSE_BUTTON_UP,
                                    .windowID = window, .button = which, .down = down,
                                    .clicks = (Uint8)v[4], .x = (float)v[2], .y = (float)v[3]}};
    case kGwWheel:
      return (SDL_Event){.wheel = {SDL_EVENT_MOUSE_WHEEL, .windowID = window, .x = (float)v[0],
                                   .y = (float)v[1], .mouse_x = (float)gw_devices()->x,
                                   .mouse_y = (float)gw_devices()->y, .integer_x = v[0],
                                   .integer_y = v[1]}};
    case kGwPadAxis:
      return (SDL_Event){.gaxis = {SDL_EVENT_GAMEPAD_AXIS_MOTION, .which = pad, .axis = which,
                                   .value = (Sint16)v[1]}};
    case kGwPadButton:
      return (SDL_Event){
          .gbutton = {down ? SDL_EVENT_GAMEPAD_BUTTON_DOWN : SDL_EVENT_GAMEPAD_BUTTON_UP,
                      .which = pad, .button = which, .down = down}};
    case kGwJoyAxis:
      return (SDL_Event){.jaxis = {SDL_EVENT_JOYSTICK_AXIS_MOTION, .which = pad, .axis = which,
                                   .value = (Sint16)v[1]}};
    case kGwJoyButton:
      return (SDL_Event){
          .jbutton = {down ? SDL_EVENT_JOYSTICK_BUTTON_DOWN : SDL_EVENT_JOYSTICK_BUTTON_UP,
                      .which = pad, .button = which, .down = down}};
    case kGwJoyHat:
      return (SDL_Event){.jhat = {SDL_EVENT_JOYSTICK_HAT_MOTION, .which = pad, .hat = which,
                                  .value = (Uint8)v[1]}};
    default:
      return (SDL_Event){SDL_EVENT_QUIT};
  }
}

// The largest, as that is the one that is watched.
static SDL_WindowID window_id(void) {
  SDL_Window** windows = GW_REAL(SDL_GetWindows)(NULL);
  SDL_WindowID id = 0;
  int64_t largest = -1;
  for (SDL_Window** window = windows; window && *window; ++window) {
    int width = 0;
    int height = 0;
    GW_REAL(SDL_GetWindowSize)(*window, &width, &height);
    if ((int64_t)width * height <= largest) continue;
    largest = (int64_t)width * height;
    id = GW_REAL(SDL_GetWindowID)(*window);
  }
  GW_REAL(SDL_free)((void*)windows);
  return id;
}

static void* input_window(void) { return GW_REAL(SDL_GetWindowFromID)(window_id()); }

static void make_event(const struct GwInput* input, union GwEvent* event) {
  SDL_Event e = {.window = {SDL_EVENT_WINDOW_EXPOSED, .windowID = window_id()}};
  if (input) e = event_of(input, e.window.windowID);
  e.common.timestamp = SDL_GetTicksNS();
  memcpy(event, &e, sizeof e);
}

static bool attach_pad(void) {
  if (!GW_REAL(SDL_WasInit)(SDL_INIT_JOYSTICK)) return false;
  const SDL_VirtualJoystickDesc wanted = {sizeof wanted, SDL_JOYSTICK_TYPE_GAMEPAD,
                                          .naxes = SDL_GAMEPAD_AXIS_COUNT,
                                          .nbuttons = SDL_GAMEPAD_BUTTON_COUNT, .nhats = 1};
  pad = GW_REAL(SDL_AttachVirtualJoystick)(&wanted);
  return true;
}

const struct GwSdl* gw_sdl3(void) {
  static const struct GwSdl kSdl = {3,          sizeof(SDL_Event), poll_event,   passes_on,
                                    sort_event, make_event,        input_window, attach_pad};
  return &kSdl;
}
