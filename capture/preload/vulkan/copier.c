#include "capture/preload/vulkan/copier.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pid_t running_in;  // A fork has no thread.
// Each holds a slot, but for the first, which may just have given its own up.
static struct GwReadback* waiting[kGwSlots + 1];
static uint64_t given, finished;

static void* copy_forever(void* unused) {
  pthread_setname_np(pthread_self(), "glitchwatch");
  pthread_mutex_lock(&mutex);
  for (;;) {
    while (finished == given) pthread_cond_wait(&changed, &mutex);
    struct GwReadback* readback = waiting[finished % (kGwSlots + 1)];
    pthread_mutex_unlock(&mutex);
    gw_finish_readback(readback);
    pthread_mutex_lock(&mutex);
    ++finished;
    pthread_cond_broadcast(&changed);
  }
  return unused;
}

// With no deadline if it is null.
static void await_until(const struct timespec* deadline) {
  if (running_in != getpid()) return;
  pthread_mutex_lock(&mutex);
  for (const uint64_t wanted = given; finished < wanted;) {
    if (deadline ? pthread_cond_timedwait(&changed, &mutex, deadline)
                 : pthread_cond_wait(&changed, &mutex))
      break;
  }
  pthread_mutex_unlock(&mutex);
}

// It runs before the driver is torn down. A game may be exiting because its GPU has hung.
static void await_at_exit(void) {
  struct timespec deadline;
  timespec_get(&deadline, TIME_UTC);
  deadline.tv_sec += 2;
  await_until(&deadline);
}

static bool start_thread(void) {
  sigset_t all;
  sigset_t before;
  pthread_t thread;
  sigfillset(&all);  // The game's signals are for its own threads.
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const bool started = pthread_create(&thread, NULL, copy_forever, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (!started) return false;
  finished = given;
  running_in = getpid();
  atexit(await_at_exit);
  return true;
}

bool gw_copy_later(struct GwReadback* readback) {
  pthread_mutex_lock(&mutex);
  const bool running = running_in == getpid() || start_thread();
  if (running) waiting[given++ % (kGwSlots + 1)] = readback;
  pthread_mutex_unlock(&mutex);
  pthread_cond_broadcast(&changed);
  return running;
}

void gw_await_copies(void) { await_until(NULL); }
