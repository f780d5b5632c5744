#include "capture/preload/session.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "capture/link/sender.h"
#include "capture/link/window_choice.h"
#include "capture/preload/mutator.h"
#include "capture/preload/notes/notes.h"
#include "capture/preload/real.h"
#include "capture/preload/replay/clock.h"
#include "capture/preload/replay/input.h"
#include "capture/preload/settings.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool tried;
static struct GwSender sender;
static pid_t joined_as;  // A child of vfork has all of this too.
static struct GwWindowChoice choice;
static double held_seconds;

// Through a pipe, a game's assertions would otherwise come late, or be lost in a crash.
__attribute__((constructor)) static void send_lines_at_once(void) {
  setvbuf(stdout, NULL, _IOLBF, 0);
}

// A launcher may hide how the game ends, so the game says it.
static void say_ending(enum GwNews news, int32_t detail) {
  static struct GwMessage message;  // A handler's stack may be small.
  if (!sender.slots || getpid() != joined_as) return;
  message.news = news;
  message.detail = detail;
  gw_send(&sender, &message, false);
}

__attribute__((destructor)) static void on_exiting(void) { say_ending(kGwExiting, 0); }

static void on_crash(int number) {
  say_ending(kGwCrashed, number);
  sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  raise(number);
}

// A game's own handlers stay.
static void catch_crashes(void) {
  static const int kSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  for (size_t i = 0; i < sizeof kSignals / sizeof *kSignals; ++i) {
    struct sigaction action;
    if (sigaction(kSignals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
      sigaction(kSignals[i], &(struct sigaction){.sa_handler = on_crash}, NULL);
  }
}

// A child that draws joins by itself, and one that does not must not seem to be the game.
static void leave_to_parent(void) {
  pthread_mutex_init(&mutex, NULL);
  gw_leave(&sender);
  choice = (struct GwWindowChoice){0};
  tried = false;
}

static bool has_joined(void) {
  if (tried) return sender.slots != NULL;
  tried = true;
  const char* path = getenv(GW_SOCKET);
  if (!path || !gw_join(&sender, path, 0)) return false;
  if (!joined_as) pthread_atfork(NULL, NULL, leave_to_parent);
  joined_as = getpid();
  gw_write_note(kGwDraws, (const char*[]){NULL});
  catch_crashes();
  return true;
}

int64_t gw_watched_area(uint64_t window) {
  pthread_mutex_lock(&mutex);
  const int64_t area = choice.watched.id == window ? choice.watched.area : 0;
  pthread_mutex_unlock(&mutex);
  return area;
}

// The game is held back, so that no frame is lost. The lock is let go meanwhile, since a frame that
// another thread is reading may have to be sent first.
static uint8_t* await_slot(struct GwMessage* message) {
  uint8_t* slot = gw_claim_slot(&sender, message);
  for (bool watched = true; !slot && watched; slot = gw_claim_slot(&sender, message)) {
    pthread_mutex_unlock(&mutex);
    watched = gw_await_reply(&sender);
    pthread_mutex_lock(&mutex);
  }
  return slot;
}

bool gw_begin_frame(uint64_t window, int64_t area, bool closing_is_seen, struct GwFrame* frame) {
  const bool in_step = gw_mode() != kGwFreely;
  const enum GwPatience patience =
      !in_step ? kGwForAMoment : (closing_is_seen ? kGwForSomeSwaps : kGwForOneSwap);
  const double now = gw_real_seconds();
  frame->pixels = NULL;
  pthread_mutex_lock(&mutex);
  if (has_joined() && gw_choose_window(&choice, window, area, now, patience)) {
    frame->at_once = in_step;
    frame->message =
        (struct GwMessage){kGwSwapped,
                           in_step ? gw_input_state() : 0,
                           now,
                           window,
                           area,
                           choice.had_rivals,
                           .passed_over = !in_step && !gw_is_due(&sender, now, gw_rate()),
                           .held_seconds = held_seconds + gw_waited_seconds(),
                           .slept_seconds = gw_slept_seconds()};
    gw_send(&sender, &frame->message, true);
    if (!frame->message.passed_over) frame->pixels = await_slot(&frame->message);
    held_seconds += gw_real_seconds() - now;
  }
  pthread_mutex_unlock(&mutex);
  return frame->pixels != NULL;
}

static void take_step(void) {
  static struct GwReply reply;
  static double next_step;
  if (!gw_take_reply(&sender, &reply, true)) reply.inputs.count = 0;
  gw_next_inputs(&reply);
  gw_is_clock_held() ? gw_hold_clock() : gw_next_tick();
  if (gw_mode() != kGwRecording) return;

  // A person is playing, so the fixed steps keep pace with real time.
  const double early = next_step - gw_real_seconds();
  if (early > 0) GW_REAL(usleep)((useconds_t)(1e6 * early));
  next_step = (early > 0 ? next_step : gw_real_seconds()) + 1 / gw_rate();
}

void gw_deliver_frame(struct GwFrame* frame) {
  struct GwMessage* message = &frame->message;
  message->news = kGwPixels;
  pthread_mutex_lock(&mutex);
  const double since = gw_real_seconds();
  if (choice.watched.id == message->window)
    choice.watched.area = (int64_t)message->width * message->height;
  if (frame->at_once) gw_take_inputs(&message->inputs);
  if (sender.slots) gw_send(&sender, message, true);
  if (sender.slots && frame->at_once) take_step();
  held_seconds += gw_real_seconds() - since;
  pthread_mutex_unlock(&mutex);
}

void gw_drop_frame(struct GwFrame* frame) {
  pthread_mutex_lock(&mutex);
  gw_free_slot(&sender, frame->message.slot);
  pthread_mutex_unlock(&mutex);
}

void gw_lose_frame(struct GwFrame* frame) {
  frame->message.news = kGwLost;
  gw_send(&sender, &frame->message, true);
  gw_drop_frame(frame);
}

void gw_refuse_frame(struct GwFrame* frame, enum GwObstacle obstacle) {
  frame->message.news = kGwUnreadable;
  frame->message.detail = obstacle;
  gw_send(&sender, &frame->message, true);
  gw_drop_frame(frame);
}

void gw_window_closed(uint64_t window) {
  pthread_mutex_lock(&mutex);
  gw_forget_window(&choice, window);
  pthread_mutex_unlock(&mutex);
}

bool gw_fits_a_slot(int64_t width, int64_t height) {
  enum { kLongestSide = 8192 };
  return width <= kLongestSide && height <= kLongestSide && width * height * 4 <= kGwSlotBytes;
}
