#ifndef GLITCHWATCH_CAPTURE_PRELOAD_NOTES_NOTES_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_NOTES_NOTES_H_

// Tells `watch` what the game loads, and what goes wrong with its graphics. Any thread may call
// these, at any time: they take no lock and no memory.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "capture/link/messages.h"

uint64_t gw_hash(uint64_t seed, const char* text, size_t length);

// True only the first time that this process asks about that kind and key.
bool gw_is_new(enum GwNote kind, const char* key);

// The text is these parts, of which a null is the end.
void gw_write_note(enum GwNote kind, const char* const* parts);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_NOTES_NOTES_H_
