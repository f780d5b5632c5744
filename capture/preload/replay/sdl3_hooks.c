// The functions that only SDL 3 has.
#include <SDL3/SDL.h>

#include "capture/preload/real.h"
#include "capture/preload/replay/devices.h"
#include "capture/preload/replay/sdl.h"
#include "capture/preload/settings.h"

// SDL would seed its own numbers from the real clock.
static bool seeded;

static void seed_once(void) {
  if (!seeded && gw_mode() != kGwFreely) SDL_srand(0);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)

GW_EXPORT void SDL_srand(Uint64 seed) {
  seeded = true;
  GW_REAL(SDL_srand)(seed == 0 && gw_mode() != kGwFreely ? (Uint64)gw_seed() + 1 : seed);
}
GW_EXPORT Sint32 SDL_rand(Sint32 bound) { return seed_once(), GW_REAL(SDL_rand)(bound); }
GW_EXPORT float SDL_randf(void) { return seed_once(), GW_REAL(SDL_randf)(); }
GW_EXPORT Uint32 SDL_rand_bits(void) { return seed_once(), GW_REAL(SDL_rand_bits)(); }

// SDL's own loop takes its events by a way that cannot be hooked, so this one stands in for it.
GW_EXPORT int SDL_EnterAppMainCallbacks(int count, char** arguments, SDL_AppInit_func init,
                                        SDL_AppIterate_func iterate, SDL_AppEvent_func on_event,
                                        SDL_AppQuit_func quit) {
  GW_PASS(SDL_EnterAppMainCallbacks, count, arguments, init, iterate, on_event, quit);
  void* state = NULL;
  SDL_AppResult result = init(&state, count, arguments);
  if (result == SDL_APP_CONTINUE && !GW_REAL(SDL_InitSubSystem)(SDL_INIT_EVENTS))
    result = SDL_APP_FAILURE;
  while (result == SDL_APP_CONTINUE) {
    SDL_Event event;
    result = SDL_PollEvent(&event) ? on_event(state, &event) : iterate(state);
  }
  quit(state, result);
  SDL_Quit();
  return result == SDL_APP_FAILURE;
}

GW_EXPORT Sint16 SDL_GetGamepadAxis(SDL_Gamepad* device, SDL_GamepadAxis axis) {
  GW_PASS(SDL_GetGamepadAxis, device, axis);
  return (Sint16)gw_control(kGwPadAxis, axis);
}

GW_EXPORT bool SDL_GetGamepadButton(SDL_Gamepad* device, SDL_GamepadButton button) {
  GW_PASS(SDL_GetGamepadButton, device, button);
  return gw_control(kGwPadButton, button) != 0;
}

GW_EXPORT Sint16 SDL_GetJoystickAxis(SDL_Joystick* device, int axis) {
  GW_PASS(SDL_GetJoystickAxis, device, axis);
  return (Sint16)gw_control(kGwJoyAxis, axis);
}

GW_EXPORT bool SDL_GetJoystickButton(SDL_Joystick* device, int button) {
  GW_PASS(SDL_GetJoystickButton, device, button);
  return gw_control(kGwJoyButton, button) != 0;
}

GW_EXPORT Uint8 SDL_GetJoystickHat(SDL_Joystick* device, int hat) {
  GW_PASS(SDL_GetJoystickHat, device, hat);
  return (Uint8)gw_control(kGwJoyHat, hat);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)
