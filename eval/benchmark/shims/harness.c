#include "harness.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kMaxStretches = 4096 };

int frame;
unsigned seed;

static Stretch plan[kMaxStretches];
static int stretches, seen_every;
static uint64_t fingerprint;

static int setting(const char* name) {
  const char* text = getenv(name);
  return text ? atoi(text) : 0;
}

// REC_PLAN holds the stretches to break, each "kind first last salt".
__attribute__((constructor)) static void read_settings(void) {
  frame = -setting("REC_LEAD");
  seen_every = setting("REC_SEEN_EVERY");
  seed = setting("REC_SEED");
  const char* text = getenv("REC_PLAN");
  for (int used; text && stretches < kMaxStretches; text += used, ++stretches) {
    Stretch* s = &plan[stretches];
    if (sscanf(text, "%31s %d %d %u%n", s->kind, &s->first, &s->last, &s->salt, &used) != 4) break;
  }
}

int is_seen(void) { return frame >= 0 && frame % seen_every == 0; }

const Stretch* stretch_at(int index) {
  for (int i = 0; i < stretches; ++i)
    if (plan[i].first <= index && index <= plan[i].last) return &plan[i];
  return NULL;
}

int is(const Stretch* s, const char* kind) { return !strcmp(s->kind, kind); }

float noise(unsigned a, unsigned b) {
  uint32_t h = a * 0x9E3779B1u ^ (b + 0x7F4A7C15u) * 0x85EBCA77u;
  h = (h ^ h >> 15) * 0x2C1B3C6Du;
  h = (h ^ h >> 12) * 0x297A2D39u;
  return (h ^ h >> 15) / 2147483648.f - 1;
}

float between(float low, float high, unsigned a, unsigned b) {
  return low + (high - low) * (noise(a, b) + 1) / 2;
}

int chosen(const Stretch* s, unsigned texture) {
  return between(0, 1, texture, s->salt) < between(0.15f, 0.6f, s->salt, 11);
}

void note_state(const void* bytes, size_t size) {
  uint64_t hash = 0;
  for (size_t i = 0; i < size; ++i) hash = (hash ^ ((const uint8_t*)bytes)[i]) * 0x100000001B3u;
  fingerprint += hash;
}

void end_frame(void) {
  static FILE* states;
  if (!states) states = fopen(getenv("REC_STATES"), "wbe");
  if (!states) abort();
  if (is_seen() && (fwrite(&fingerprint, sizeof fingerprint, 1, states) != 1 || fflush(states)))
    abort();
  fingerprint = 0;
  ++frame;
}
