// SDL 2's events.
#include <SDL.h>
#include <string.h>

#include "capture/preload/real.h"
#include "capture/preload/replay/devices.h"
#include "capture/preload/replay/sdl_version.h"
#include "capture/preload/settings.h"

_Static_assert(sizeof(SDL_Event) <= sizeof(union GwEvent) && (int)SDL_NUM_SCANCODES == kGwKeys, "");

static SDL_JoystickID pad;

static bool poll_event(union GwEvent* event) { return GW_REAL(SDL_PollEvent)((SDL_Event*)event); }

static bool input_of(const SDL_Event* e, struct GwInput* input) {
  switch (e->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      *input = (struct GwInput){kGwKey,
                                {e->key.keysym.scancode, e->key.state, e->key.keysym.sym,
                                 e->key.keysym.mod, e->key.repeat}};
      return true;
    case SDL_TEXTINPUT:
      *input = (struct GwInput){kGwText};
      memcpy(input->text, e->text.text, kGwInputText - 1);
      return true;
    case SDL_MOUSEMOTION:
      *input = (struct GwInput){
          kGwMouse,
          {e->motion.x, e->motion.y, e->motion.xrel, e->motion.yrel, (int32_t)e->motion.state}};
      return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      *input = (struct GwInput){
          kGwButton,
          {e->button.button, e->button.state, e->button.x, e->button.y, e->button.clicks}};
      return true;
    case SDL_MOUSEWHEEL:
      *input = (struct GwInput){kGwWheel, {e->wheel.x, e->wheel.y}};
      return true;
    case SDL_CONTROLLERAXISMOTION:
      *input = (struct GwInput){kGwPadAxis, {e->caxis.axis, e->caxis.value}};
      return true;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      *input = (struct GwInput){kGwPadButton, {e->cbutton.button, e->cbutton.state}};
      return true;
    case SDL_JOYAXISMOTION:
      *input = (struct GwInput){kGwJoyAxis, {e->jaxis.axis, e->jaxis.value}};
      return true;
    case SDL_JOYBUTTONDOWN:
    case SDL_JOYBUTTONUP:
      *input = (struct GwInput){kGwJoyButton, {e->jbutton.button, e->jbutton.state}};
      return true;
    case SDL_JOYHATMOTION:
      *input = (struct GwInput){kGwJoyHat, {e->jhat.hat, e->jhat.value}};
      return true;
    default:
      *input = (struct GwInput){kGwQuit};
      return e->type == SDL_QUIT;
  }
}

static bool passes_on(const union GwEvent* event) {
  const SDL_Event* e = (const SDL_Event*)event;
  struct GwInput input;
  const Uint8 what = e->window.event;
  const bool about_focus = what == SDL_WINDOWEVENT_MINIMIZED ||
                           (what >= SDL_WINDOWEVENT_ENTER && what <= SDL_WINDOWEVENT_FOCUS_LOST);
  return !input_of(e, &input) && !(e->type == SDL_WINDOWEVENT && about_focus);
}

static enum GwEventUse sort_event(union GwEvent* event, struct GwInput* input) {
  const SDL_Event* e = (SDL_Event*)event;
  if (!input_of(e, input)) return passes_on(event) ? kGwPassOn : kGwWithhold;
  const bool of_pad = input->kind >= kGwPadAxis && input->kind <= kGwJoyHat;
  if (of_pad && gw_mode() == kGwRecording) pad = e->jaxis.which;
  return kGwAsInput;
}

static SDL_Event event_of(const struct GwInput* input, Uint32 window) {
  const int32_t* v = input->values;
  const Uint8 which = (Uint8)v[0];
  const Uint8 down = v[1] != 0;
  SDL_Event e = {SDL_QUIT};
  switch (input->kind) {
    case kGwKey:
      e.key = (SDL_KeyboardEvent){down ? SDL_KEYDOWN : SDL_KEYUP,
                                  0,
                                  window,
                                  down,
                                  (Uint8)v[4],
                                  .keysym = {(SDL_Scancode)v[0], v[2], (Uint16)v[3]}};
      break;
    case kGwText:
      e.text = (SDL_TextInputEvent){SDL_TEXTINPUT, 0, window};
      memcpy(e.text.text, input->text, kGwInputText - 1);
      break;
    case kGwMouse:
      e.motion = (SDL_MouseMotionEvent){
          SDL_MOUSEMOTION, 0, window, 0, (Uint32)v[4], v[0], v[1], v[2], v[3]};
      break;
    case kGwButton:
      e.button = (SDL_MouseButtonEvent){down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                        0,
                                        window,
                                        0,
                                        which,
                                        down,
                                        (Uint8)v[4],
                                        .x = v[2],
                                        .y = v[3]};
      break;
    case kGwWheel:
      e.wheel = (SDL_MouseWheelEvent){SDL_MOUSEWHEEL, 0, window,      0,          v[0],
                                      v[1],           0, (float)v[0], (float)v[1]};
      break;
    case kGwPadAxis:
      e.caxis =
          (SDL_ControllerAxisEvent){SDL_CONTROLLERAXISMOTION, 0, pad, which, .value = (Sint16)v[1]};
      break;
    case kGwPadButton:
      e.cbutton = (SDL_ControllerButtonEvent){
          down ? SDL_CONTROLLERBUTTONDOWN : SDL_CONTROLLERBUTTONUP, 0, pad, which, down};
      break;
    case kGwJoyAxis:
      e.jaxis = (SDL_JoyAxisEvent){SDL_JOYAXISMOTION, 0, pad, which, .value = (Sint16)v[1]};
      break;
    case kGwJoyButton:
      e.jbutton =
          (SDL_JoyButtonEvent){down ? SDL_JOYBUTTONDOWN : SDL_JOYBUTTONUP, 0, pad, which, down};
      break;
    case kGwJoyHat:
      e.jhat = (SDL_JoyHatEvent){SDL_JOYHATMOTION, 0, pad, which, (Uint8)v[1]};
      break;
    default:
      break;
  }
  return e;
}

// With Vulkan there is no current window. SDL numbers its windows in turn.
static Uint32 window_id(void) {
  enum { kMostIds = 64 };
  SDL_Window* current = GW_REAL(SDL_GL_GetCurrentWindow)();
  if (current) return GW_REAL(SDL_GetWindowID)(current);
  for (Uint32 id = 1; id < kMostIds; ++id) {
    if (GW_REAL(SDL_GetWindowFromID)(id)) return id;
  }
  return 1;
}

static void* input_window(void) { return GW_REAL(SDL_GetWindowFromID)(window_id()); }

static void make_event(const struct GwInput* input, union GwEvent* event) {
  SDL_Event e = {.window = {SDL_WINDOWEVENT, 0, window_id(), SDL_WINDOWEVENT_EXPOSED}};
  if (input) e = event_of(input, e.window.windowID);
  e.common.timestamp = SDL_GetTicks();
  memcpy(event, &e, sizeof e);
}

static bool attach_pad(void) {
  if (!GW_REAL(SDL_JoystickAttachVirtual) || !GW_REAL(SDL_WasInit)(SDL_INIT_JOYSTICK)) return false;
  const int device = GW_REAL(SDL_JoystickAttachVirtual)(
      SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 1);
  pad = GW_REAL(SDL_JoystickGetDeviceInstanceID)(device);
  return true;
}

const struct GwSdl* gw_sdl2(void) {
  static const struct GwSdl kSdl = {2,          sizeof(SDL_Event), poll_event,   passes_on,
                                    sort_event, make_event,        input_window, attach_pad};
  return &kSdl;
}
