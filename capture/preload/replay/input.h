// Stands between an SDL game and its input. Recorded or replayed, input reaches the game in the
// same way: all of a frame's at once, through the queue and the state that are kept here.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_INPUT_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_INPUT_H_

#include "capture/preload/replay/sdl.h"

// Takes what the last frame was given when recording, and sets the next one's when replaying.
void gw_take_inputs(struct GwInputs* given);
void gw_next_inputs(const struct GwReply* reply);
enum GwInputState gw_input_state(void);

// The rest is for the functions that take the place of SDL's, and only while gw_stands_between.

// Queues this frame's events, once.
void gw_gather_events(void);
// As SDL_PeepEvents. With null for `events`, it only counts or removes.
int gw_take_events(void* events, int most, bool remove, uint32_t least_type,
                   uint32_t greatest_type);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_INPUT_H_
