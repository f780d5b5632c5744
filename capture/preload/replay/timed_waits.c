// The waits that end at a time. The game has that time from its fixed clock, and the kernel goes by
// the real one.
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

#include "capture/preload/real.h"
#include "capture/preload/replay/callers.h"
#include "capture/preload/replay/clock.h"

// The body of a hook that has `deadline`. `timed_out` is a test of the `result` of `call`.
#define GW_WAIT(call, timed_out)     \
  struct GwTimedWait wait = {0};     \
  if (GW_FOR_GAME) {                 \
    wait = gw_begin_wait(deadline);  \
    deadline = &wait.real_deadline;  \
  }                                  \
  const int result = (call);         \
  if (timed_out) gw_time_out(&wait); \
  return result

// By its name alone, some versions of the C library give the one for programs from before 2003.
static __typeof__(&pthread_cond_timedwait) real_cond_timedwait(void) {
  static void* real;
  if (!real) real = dlvsym(RTLD_NEXT, "pthread_cond_timedwait", "GLIBC_2.3.2");
  return real;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)

typedef const struct timespec* restrict Deadline;

GW_EXPORT int sem_timedwait(sem_t* restrict semaphore, Deadline deadline) {
  GW_WAIT(GW_REAL(sem_timedwait)(semaphore, deadline), result != 0 && errno == ETIMEDOUT);
}

GW_EXPORT int sem_clockwait(sem_t* restrict semaphore, clockid_t clock, Deadline deadline) {
  GW_WAIT(GW_REAL(sem_clockwait)(semaphore, clock, deadline), result != 0 && errno == ETIMEDOUT);
}

GW_EXPORT int pthread_cond_timedwait(pthread_cond_t* restrict condition,
                                     pthread_mutex_t* restrict mutex, Deadline deadline) {
  GW_WAIT(real_cond_timedwait()(condition, mutex, deadline), result == ETIMEDOUT);
}

GW_EXPORT int pthread_cond_clockwait(pthread_cond_t* restrict condition,
                                     pthread_mutex_t* restrict mutex, clockid_t clock,
                                     Deadline deadline) {
  GW_WAIT(GW_REAL(pthread_cond_clockwait)(condition, mutex, clock, deadline), result == ETIMEDOUT);
}

GW_EXPORT int pthread_mutex_timedlock(pthread_mutex_t* restrict mutex, Deadline deadline) {
  GW_WAIT(GW_REAL(pthread_mutex_timedlock)(mutex, deadline), result == ETIMEDOUT);
}

GW_EXPORT int pthread_mutex_clocklock(pthread_mutex_t* restrict mutex, clockid_t clock,
                                      Deadline deadline) {
  GW_WAIT(GW_REAL(pthread_mutex_clocklock)(mutex, clock, deadline), result == ETIMEDOUT);
}

GW_EXPORT int pthread_rwlock_timedrdlock(pthread_rwlock_t* restrict lock, Deadline deadline) {
  GW_WAIT(GW_REAL(pthread_rwlock_timedrdlock)(lock, deadline), result == ETIMEDOUT);
}

GW_EXPORT int pthread_rwlock_timedwrlock(pthread_rwlock_t* restrict lock, Deadline deadline) {
  GW_WAIT(GW_REAL(pthread_rwlock_timedwrlock)(lock, deadline), result == ETIMEDOUT);
}

GW_EXPORT int pthread_timedjoin_np(pthread_t thread, void** value, Deadline deadline) {
  GW_WAIT(GW_REAL(pthread_timedjoin_np)(thread, value, deadline), result == ETIMEDOUT);
}

GW_EXPORT int cnd_timedwait(cnd_t* restrict condition, mtx_t* restrict mutex, Deadline deadline) {
  GW_WAIT(GW_REAL(cnd_timedwait)(condition, mutex, deadline), result == thrd_timedout);
}

GW_EXPORT int mtx_timedlock(mtx_t* restrict mutex, Deadline deadline) {
  GW_WAIT(GW_REAL(mtx_timedlock)(mutex, deadline), result == thrd_timedout);
}

GW_EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec* deadline,
                              struct timespec* left) {
  if (!(flags & TIMER_ABSTIME) || clock == CLOCK_PROCESS_CPUTIME_ID)
    return GW_REAL(clock_nanosleep)(clock, flags, deadline, left);
  GW_WAIT(GW_REAL(clock_nanosleep)(clock, flags, deadline, left), result == 0);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)
