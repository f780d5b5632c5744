// The game's side of the board.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_BOARD_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_BOARD_H_

#include <stdbool.h>

#include "capture/link/mutation_board.h"

// Of the frame that is being drawn.
uint32_t gw_frame_number(void);
const struct GwMutation* gw_mutation(void);

// Notes that the frame is drawn with this thing. Returns whether it is to be broken.
bool gw_meet(enum GwSort sort, uint32_t number);

uint32_t gw_mix(uint32_t a, uint32_t b);
// Each is the same in every frame of one mutation. `which` tells its choices apart.
uint32_t gw_choice(uint32_t which, uint32_t among);
float gw_between(uint32_t which, float low, float high);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_BOARD_H_
