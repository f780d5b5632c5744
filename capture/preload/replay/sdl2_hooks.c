// The functions that only SDL 2 has.
#include <SDL.h>

#include "capture/preload/real.h"
#include "capture/preload/replay/devices.h"
#include "capture/preload/replay/sdl.h"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)

GW_EXPORT Sint16 SDL_GameControllerGetAxis(SDL_GameController* device,
                                           SDL_GameControllerAxis axis) {
  GW_PASS(SDL_GameControllerGetAxis, device, axis);
  return (Sint16)gw_control(kGwPadAxis, axis);
}

GW_EXPORT Uint8 SDL_GameControllerGetButton(SDL_GameController* device,
                                            SDL_GameControllerButton button) {
  GW_PASS(SDL_GameControllerGetButton, device, button);
  return (Uint8)gw_control(kGwPadButton, button);
}

GW_EXPORT Sint16 SDL_JoystickGetAxis(SDL_Joystick* device, int axis) {
  GW_PASS(SDL_JoystickGetAxis, device, axis);
  return (Sint16)gw_control(kGwJoyAxis, axis);
}

GW_EXPORT Uint8 SDL_JoystickGetButton(SDL_Joystick* device, int button) {
  GW_PASS(SDL_JoystickGetButton, device, button);
  return (Uint8)gw_control(kGwJoyButton, button);
}

GW_EXPORT Uint8 SDL_JoystickGetHat(SDL_Joystick* device, int hat) {
  GW_PASS(SDL_JoystickGetHat, device, hat);
  return (Uint8)gw_control(kGwJoyHat, hat);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)
