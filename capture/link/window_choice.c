#include "capture/link/window_choice.h"

// A game that hangs while its tools go on must not seem to be drawing.
enum { kSwapsToTakeOver = 4, kSwapsToTakeOverAsRival = 3600, kSwapsToSettle = 30 };
static const double seconds_to_take_over = 0.25;

// Its place among the others. A new one takes that of the one that has been still for longest.
static struct GwSeenWindow* place_of(struct GwWindowChoice* choice, uint64_t id) {
  struct GwSeenWindow* oldest = choice->others;
  for (int i = 0; i < kGwMostWindows; ++i) {
    if (choice->others[i].id == id) return &choice->others[i];
    if (choice->others[i].last_seconds < oldest->last_seconds) oldest = &choice->others[i];
  }
  *oldest = (struct GwSeenWindow){0};
  return oldest;
}

static bool has_waited(const struct GwSeenWindow* window, const struct GwSeenWindow* watched,
                       enum GwPatience patience) {
  if (window->rival) return window->swaps_alone >= kSwapsToTakeOverAsRival;
  if (patience == kGwForAMoment)
    return window->swaps_alone > 1 &&
           window->last_seconds - watched->last_seconds > seconds_to_take_over;
  return patience == kGwForOneSwap || window->swaps_alone >= kSwapsToTakeOver;
}

bool gw_choose_window(struct GwWindowChoice* choice, uint64_t id, int64_t area, double seconds,
                      enum GwPatience patience) {
  if (id != choice->watched.id) {
    struct GwSeenWindow* window = place_of(choice, id);
    const bool is_back = window->id == id && window->swaps_alone == 0 && choice->watched.id &&
                         choice->watched.swaps_alone < kSwapsToSettle;
    *window = (struct GwSeenWindow){id, area, seconds, window->swaps_alone + 1, window->rival};
    // One that has lost its place and is soon drawn again was being drawn by turns after all.
    window->rival |= is_back;
    choice->had_rivals |= is_back;
    if (choice->watched.id && area <= choice->watched.area &&
        !has_waited(window, &choice->watched, patience))
      return false;
    *window = choice->watched;
    window->rival = is_back;
    window->swaps_alone = choice->watched.swaps_alone = 0;
  } else {
    for (int i = 0; i < kGwMostWindows; ++i) {
      choice->others[i].rival |= choice->others[i].swaps_alone > 0;
      choice->had_rivals |= choice->others[i].swaps_alone > 0;
      choice->others[i].swaps_alone = 0;
    }
  }
  const int swaps = choice->watched.swaps_alone;
  choice->watched = (struct GwSeenWindow){id, area, seconds, swaps + (swaps < kSwapsToSettle)};
  return true;
}

void gw_forget_window(struct GwWindowChoice* choice, uint64_t id) {
  if (choice->watched.id == id) choice->watched = (struct GwSeenWindow){0};
  for (int i = 0; i < kGwMostWindows; ++i) {
    if (choice->others[i].id == id) choice->others[i] = (struct GwSeenWindow){0};
  }
}
