#ifndef GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_CLOCK_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_CLOCK_H_

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

// Moves the game's clock on by one frame.
void gw_next_tick(void);
// In place of that, for a frame that is drawn again. A game that caps its rate sleeps in no time.
void gw_hold_clock(void);

// In all, for how long the main thread has asked to sleep, and has really waited for that.
double gw_slept_seconds(void);
double gw_waited_seconds(void);

// A wait that the game has set to end at a time by its own clock.
struct GwTimedWait {
  struct timespec real_deadline;
  int64_t began;   // By the real clock, in nanoseconds.
  int64_t length;  // 0 if the deadline was not by the game's clock, or has passed.
};

struct GwTimedWait gw_begin_wait(const struct timespec* deadline);
// Call if the deadline was reached. The game's clock then says so too.
void gw_time_out(const struct GwTimedWait* wait);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_REPLAY_CLOCK_H_
