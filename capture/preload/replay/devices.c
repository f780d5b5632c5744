#include "capture/preload/replay/devices.h"

static struct GwDevices devices;

struct GwDevices* gw_devices(void) { return &devices; }

int gw_control(enum GwInputKind kind, int which) {
  return devices.controls[kind][(unsigned)which % kGwControls];
}

void gw_note_input(const struct GwInput* input) {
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
}
