// While input is recorded or replayed, the game's clock moves by one fixed step for each frame, and
// by as long as its main thread sleeps. The system's own libraries keep the real one.
#include "capture/preload/replay/clock.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "capture/preload/real.h"
#include "capture/preload/settings.h"

#define GW_FOR_GAME (gw_mode() != kGwFreely && is_game(__builtin_return_address(0)))

static const int64_t second = 1000000000;
static const int64_t date = 1700000000;  // Games seed their random numbers with it.

static _Atomic int64_t elapsed;  // Nanoseconds.
static int64_t frame_start;
static int reads_in_a_row;

static bool is_game(void* caller) {
  static const char* const kSystems[] = {"/dri/",   "libGL",  "libEGL",  "gallium",  "LLVM",
                                         "nvidia",  "vulkan", "libdrm",  "libX",     "libxcb",
                                         "wayland", "libSDL", "pulse",   "pipewire", "asound",
                                         "VkLayer", "openal", "libdbus", "libudev",  "libc.so"};
  static _Thread_local void* last_caller;
  static _Thread_local bool last_answer;
  if (caller == last_caller) return last_answer;
  Dl_info library;
  last_caller = caller;
  last_answer = true;
  if (!dladdr(caller, &library) || !library.dli_fname) return true;
  const char* slash = strrchr(library.dli_fname, '/');
  for (size_t i = 0; i < sizeof kSystems / sizeof *kSystems; ++i) {
    if (strstr(kSystems[i][0] == '/' || !slash ? library.dli_fname : slash, kSystems[i]))
      last_answer = false;
  }
  return last_answer;
}

static bool on_main_thread(void) { return syscall(SYS_gettid) == getpid(); }

// A game that spins on the clock must see it move.
static int64_t read_clock(void) {
  if (on_main_thread() && ++reads_in_a_row % 2000 == 0) elapsed += second / 1000;
  return elapsed;
}

// Returns whether the sleep is over. A long one may be waiting for something real.
static bool sleep_for(int64_t nanoseconds) {
  if (!on_main_thread()) return false;
  reads_in_a_row = 0;
  elapsed += nanoseconds > 0 ? nanoseconds : second / 10000;
  return nanoseconds < second / 10;
}

void gw_next_tick(void) {
  const int64_t due = frame_start + (int64_t)((double)second / gw_rate());
  if (elapsed < due) elapsed = due;
  frame_start = elapsed;
  reads_in_a_row = 0;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)

GW_EXPORT int clock_gettime(clockid_t clock, struct timespec* time) {
  const bool of_day = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
  const bool steady = clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW ||
                      clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_BOOTTIME;
  if (!(of_day || steady) || !GW_FOR_GAME) return GW_REAL(clock_gettime)(clock, time);
  // Near the real one, since a thread's timed waits are measured against that.
  static _Atomic int64_t steady_start;
  if (!steady_start) steady_start = (int64_t)gw_real_seconds() + 1;
  const int64_t now = read_clock();
  *time = (struct timespec){(of_day ? date : steady_start) + now / second, now % second};
  return 0;
}

GW_EXPORT int gettimeofday(struct timeval* restrict time, void* restrict zone) {
  if (!GW_FOR_GAME) return GW_REAL(gettimeofday)(time, zone);
  const int64_t now = read_clock();
  *time = (struct timeval){date + now / second, now % second / 1000};
  return 0;
}

GW_EXPORT time_t time(time_t* result) {
  if (!GW_FOR_GAME) return GW_REAL(time)(result);
  const time_t now = date + read_clock() / second;
  if (result) *result = now;
  return now;
}

GW_EXPORT int nanosleep(const struct timespec* wait, struct timespec* left) {
  return GW_FOR_GAME && sleep_for(wait->tv_sec * second + wait->tv_nsec)
             ? 0
             : GW_REAL(nanosleep)(wait, left);
}

GW_EXPORT int usleep(useconds_t wait) {
  return GW_FOR_GAME && sleep_for((int64_t)wait * 1000) ? 0 : GW_REAL(usleep)(wait);
}

GW_EXPORT int select(int count, fd_set* restrict reading, fd_set* restrict writing,
                     fd_set* restrict failing, struct timeval* restrict wait) {
  const bool slept =
      count == 0 && wait && GW_FOR_GAME && sleep_for(wait->tv_sec * second + wait->tv_usec * 1000);
  return slept ? 0 : GW_REAL(select)(count, reading, writing, failing, wait);
}

GW_EXPORT void srand(unsigned seed) { GW_REAL(srand)(gw_mode() == kGwFreely ? seed : gw_seed()); }

// As wide as SDL 3 has it. A caller of SDL 2 takes the lower half.
GW_EXPORT uint64_t SDL_GetTicks(void) {
  return GW_FOR_GAME ? (uint64_t)read_clock() / 1000000 : GW_REAL(SDL_GetTicks)();
}
GW_EXPORT uint64_t SDL_GetTicks64(void) {
  return GW_FOR_GAME ? (uint64_t)read_clock() / 1000000 : GW_REAL(SDL_GetTicks64)();
}
GW_EXPORT uint64_t SDL_GetTicksNS(void) {
  return GW_FOR_GAME ? (uint64_t)read_clock() : GW_REAL(SDL_GetTicksNS)();
}

GW_EXPORT uint64_t SDL_GetPerformanceCounter(void) {
  return GW_FOR_GAME ? (uint64_t)(second + read_clock()) : GW_REAL(SDL_GetPerformanceCounter)();
}
GW_EXPORT uint64_t SDL_GetPerformanceFrequency(void) {
  return GW_FOR_GAME ? (uint64_t)second : GW_REAL(SDL_GetPerformanceFrequency)();
}

GW_EXPORT bool SDL_GetCurrentTime(int64_t* nanoseconds) {
  if (!nanoseconds || !GW_FOR_GAME) return GW_REAL(SDL_GetCurrentTime)(nanoseconds);
  *nanoseconds = date * second + read_clock();
  return true;
}

GW_EXPORT void SDL_Delay(uint32_t wait) {
  if (!GW_FOR_GAME || !sleep_for((int64_t)wait * 1000000)) GW_REAL(SDL_Delay)(wait);
}
GW_EXPORT void SDL_DelayNS(uint64_t wait) {
  if (!GW_FOR_GAME || !sleep_for((int64_t)wait)) GW_REAL(SDL_DelayNS)(wait);
}
GW_EXPORT void SDL_DelayPrecise(uint64_t wait) {
  if (!GW_FOR_GAME || !sleep_for((int64_t)wait)) GW_REAL(SDL_DelayPrecise)(wait);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)
