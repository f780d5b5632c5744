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

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_BOARD_H_
