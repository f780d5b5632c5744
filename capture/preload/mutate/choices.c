#include "capture/preload/mutate/choices.h"

#include "capture/preload/mutate/board.h"

uint32_t gw_mix(uint32_t a, uint32_t b) {
  uint32_t bits = a * 0x9E3779B1U ^ (b + 0x7F4A7C15U) * 0x85EBCA77U;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  bits = (bits ^ bits >> 12) * 0x297A2D39U;
  return bits ^ bits >> 15;
}

uint32_t gw_choice(uint32_t which, uint32_t among) {
  return gw_mix(gw_mutation()->salt, which) % among;
}

float gw_between(uint32_t which, float low, float high) {
  enum { kSteps = 1 << 16 };
  return low + (high - low) * (float)gw_choice(which, kSteps) / kSteps;
}
