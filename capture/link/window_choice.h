// Chooses what is watched: one window of a process, and again one process of a game. Of those that
// are drawn by turns it is the largest. A smaller one takes over only once it is drawn alone.
#ifndef GLITCHWATCH_CAPTURE_LINK_WINDOW_CHOICE_H_
#define GLITCHWATCH_CAPTURE_LINK_WINDOW_CHOICE_H_

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { kGwMostWindows = 32 };

struct GwSeenWindow {
  uint64_t id;  // 0 for none.
  int64_t area;
  double last_seconds;
  int swaps_alone;  // Since the watched one's last. Of that one: since it took over, up to a few.
  bool rival;       // It has been drawn by turns with the watched one.
};

// Zero to begin with.
struct GwWindowChoice {
  struct GwSeenWindow watched;
  struct GwSeenWindow others[kGwMostWindows];
  bool had_rivals;
};

// How long a smaller window that is no rival must be drawn alone. Replays cannot go by the clock.
enum GwPatience { kGwForAMoment, kGwForSomeSwaps, kGwForOneSwap };

// Call with each swap. Returns whether that window is now the watched one.
bool gw_choose_window(struct GwWindowChoice* choice, uint64_t id, int64_t area, double seconds,
                      enum GwPatience patience);
// It has been closed.
void gw_forget_window(struct GwWindowChoice* choice, uint64_t id);

#ifdef __cplusplus
}
#endif

#endif  // GLITCHWATCH_CAPTURE_LINK_WINDOW_CHOICE_H_
