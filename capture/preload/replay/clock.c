// While input is recorded or replayed, the game's clock moves by one fixed step for each frame, and
// by as long as its main thread sleeps. The system's own libraries keep the real one.
#include "capture/preload/replay/clock.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "capture/preload/real.h"
#include "capture/preload/replay/callers.h"

static const int64_t second = 1000000000;

static _Atomic int64_t elapsed;  // Nanoseconds.
static _Atomic int64_t slept, waited;
static int64_t frame_start;
static int reads_in_a_row;
static int sleeps_in_no_time;

static int64_t nanoseconds_of(const struct timespec* time) {
  return time->tv_sec * second + time->tv_nsec;
}

static int64_t read_real_clock(clockid_t clock) {
  struct timespec now;
  GW_REAL(clock_gettime)(clock, &now);
  return nanoseconds_of(&now);
}

// In seconds. The steady clock starts near the real one, for waits that go straight to the kernel.
static int64_t start_of(bool of_day) {
  static _Atomic int64_t steady_start;
  if (!steady_start) steady_start = (int64_t)gw_real_seconds() + 1;
  return of_day ? gw_date() : steady_start;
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
  if (sleeps_in_no_time > 0) {
    --sleeps_in_no_time;
    return true;
  }
  elapsed += nanoseconds > 0 ? nanoseconds : second / 10000;
  const bool over = nanoseconds < second / 10;
  if (over && nanoseconds > 0) slept += nanoseconds;
  return over;
}

void gw_next_tick(void) {
  const int64_t due = frame_start + (int64_t)((double)second / gw_rate());
  if (elapsed < due) elapsed = due;
  frame_start = elapsed;
  reads_in_a_row = sleeps_in_no_time = 0;
}

// A game that sleeps again and again is waiting for the clock, and must see it move.
void gw_hold_clock(void) {
  reads_in_a_row = 0;
  sleeps_in_no_time = 2;
}

double gw_slept_seconds(void) { return 1e-9 * (double)slept; }
double gw_waited_seconds(void) { return 1e-9 * (double)waited; }

// A condition variable does not tell which clock it has, but no machine has been up for years.
struct GwTimedWait gw_begin_wait(const struct timespec* deadline) {
  enum { kDay = 24 * 60 * 60, kLongestUptime = 3650 * kDay };
  const bool of_day = deadline->tv_sec > kLongestUptime;
  const int64_t real = read_real_clock(of_day ? CLOCK_REALTIME : CLOCK_MONOTONIC);
  const int64_t fixed = start_of(of_day) * second + elapsed;
  const bool for_ever = deadline->tv_sec > INT64_MAX / second / 2 || deadline->tv_sec < 0;
  if (for_ever || deadline->tv_nsec < 0 || deadline->tv_nsec >= second)
    return (struct GwTimedWait){*deadline};
  // One that is far nearer the real date was read from a clock that is not hooked.
  const int64_t wanted = nanoseconds_of(deadline);
  if (llabs(wanted - real) < llabs(wanted - fixed) - kDay * second)
    return (struct GwTimedWait){*deadline};
  const int64_t length = wanted > fixed ? wanted - fixed : 0;
  return (struct GwTimedWait){{(real + length) / second, (real + length) % second},
                              read_real_clock(CLOCK_MONOTONIC),
                              length};
}

void gw_time_out(const struct GwTimedWait* wait) {
  if (!wait->length || !on_main_thread()) return;
  elapsed += wait->length;
  slept += wait->length;
  waited += read_real_clock(CLOCK_MONOTONIC) - wait->began;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)

GW_EXPORT int clock_gettime(clockid_t clock, struct timespec* time) {
  const bool of_day = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
  const bool steady = clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW ||
                      clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_BOOTTIME;
  if (!(of_day || steady) || !GW_FOR_GAME) return GW_REAL(clock_gettime)(clock, time);
  const int64_t now = read_clock();
  *time = (struct timespec){start_of(of_day) + now / second, now % second};
  return 0;
}

GW_EXPORT int timespec_get(struct timespec* time, int base) {
  if (base != TIME_UTC || !GW_FOR_GAME) return GW_REAL(timespec_get)(time, base);
  const int64_t now = read_clock();
  *time = (struct timespec){gw_date() + now / second, now % second};
  return base;
}

GW_EXPORT int gettimeofday(struct timeval* restrict time, void* restrict zone) {
  if (!GW_FOR_GAME) return GW_REAL(gettimeofday)(time, zone);
  const int64_t now = read_clock();
  *time = (struct timeval){gw_date() + now / second, now % second / 1000};
  return 0;
}

GW_EXPORT time_t time(time_t* result) {
  if (!GW_FOR_GAME) return GW_REAL(time)(result);
  const time_t now = gw_date() + read_clock() / second;
  if (result) *result = now;
  return now;
}

GW_EXPORT int nanosleep(const struct timespec* wait, struct timespec* left) {
  return GW_FOR_GAME && sleep_for(nanoseconds_of(wait)) ? 0 : GW_REAL(nanosleep)(wait, left);
}

GW_EXPORT int usleep(useconds_t wait) {
  return GW_FOR_GAME && sleep_for((int64_t)wait * 1000) ? 0 : GW_REAL(usleep)(wait);
}

GW_EXPORT int select(int count, fd_set* restrict reading, fd_set* restrict writing,
                     fd_set* restrict failing, struct timeval* restrict wait) {
  const bool is_over =
      count == 0 && wait && GW_FOR_GAME && sleep_for(wait->tv_sec * second + wait->tv_usec * 1000);
  return is_over ? 0 : GW_REAL(select)(count, reading, writing, failing, wait);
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
  *nanoseconds = gw_date() * second + read_clock();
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
