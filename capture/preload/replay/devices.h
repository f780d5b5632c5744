// The keyboard, mouse and controllers, as the game has been told of them.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_DEVICES_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_DEVICES_H_

#include <stdint.h>

#include "capture/link/messages.h"

enum { kGwKeys = 512, kGwControls = 256 };

struct GwDevices {
  uint8_t keys[kGwKeys];
  int modifiers;
  int x, y, moved_x, moved_y;
  uint32_t buttons;
  int controls[kGwInputKinds][kGwControls];
};

struct GwDevices* gw_devices(void);
int gw_control(enum GwInputKind kind, int which);

void gw_note_input(const struct GwInput* input);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_DEVICES_H_
