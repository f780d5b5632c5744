// A launcher may set LD_PRELOAD to a library of its own. This puts ours back, for what it starts.
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "capture/preload/real.h"

static const char prefix[] = "LD_PRELOAD=";
static const char* own_path;
// Looked up at the start, since these are called between vfork and exec.
static __typeof__(&execve) real_execve;
static __typeof__(&execvpe) real_execvpe;
static __typeof__(&posix_spawn) real_spawn, real_spawnp;

__attribute__((constructor)) static void find_self(void) {
  own_path = gw_file_of(prefix);
  real_execve = gw_real("execve");
  real_execvpe = gw_real("execvpe");
  real_spawn = gw_real("posix_spawn");
  real_spawnp = gw_real("posix_spawnp");
}

static size_t count_of(char* const* variables) {
  size_t count = 0;
  while (variables && variables[count]) ++count;
  return count;
}

enum { kLongestValue = 8192 };

// Writes the variable as it should be, and returns whether it needed that.
static bool mend(const char* libraries, char* variable) {
  if (!own_path || strstr(libraries, own_path) ||
      sizeof prefix + strlen(own_path) + 1 + strlen(libraries) > kLongestValue)
    return false;
  stpcpy(stpcpy(stpcpy(stpcpy(variable, prefix), own_path), " "), libraries);
  return true;
}

static bool is_preload(const char* variable) {
  return strncmp(variable, prefix, strlen(prefix)) == 0;
}

// `copy` has room for the variables and their end. A launcher that unsets it is taken at its word.
static char* const* with_preload(char* const* variables, char** copy, char* mended) {
  if (!real_execve) find_self();
  const size_t count = count_of(variables);
  for (size_t i = 0; i < count; ++i) {
    if (!is_preload(variables[i]) || !mend(variables[i] + strlen(prefix), mended)) continue;
    for (size_t j = 0; j <= count; ++j) copy[j] = j == i ? mended : variables[j];
    return copy;
  }
  return variables;
}

// Declares `kept`, on the stack, since nothing may be allocated after vfork.
#define GW_KEEP_PRELOAD(variables)     \
  char* copy[count_of(variables) + 1]; \
  char mended[kLongestValue];          \
  char* const* kept = with_preload(variables, copy, mended)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

GW_EXPORT int execve(const char* path, char* const* arguments, char* const* variables) {
  GW_KEEP_PRELOAD(variables);
  return real_execve(path, arguments, kept);
}

GW_EXPORT int execvpe(const char* name, char* const* arguments, char* const* variables) {
  GW_KEEP_PRELOAD(variables);
  return real_execvpe(name, arguments, kept);
}

GW_EXPORT int execv(const char* path, char* const* arguments) {
  return execve(path, arguments, environ);
}

GW_EXPORT int execvp(const char* name, char* const* arguments) {
  return execvpe(name, arguments, environ);
}

GW_EXPORT int posix_spawn(pid_t* id, const char* path, const posix_spawn_file_actions_t* actions,
                          const posix_spawnattr_t* attributes, char* const* arguments,
                          char* const* variables) {
  GW_KEEP_PRELOAD(variables);
  return real_spawn(id, path, actions, attributes, arguments, kept);
}

GW_EXPORT int posix_spawnp(pid_t* id, const char* name, const posix_spawn_file_actions_t* actions,
                           const posix_spawnattr_t* attributes, char* const* arguments,
                           char* const* variables) {
  GW_KEEP_PRELOAD(variables);
  return real_spawnp(id, name, actions, attributes, arguments, kept);
}

// For system, popen and execl, which pass the environment on from inside the C library.
GW_EXPORT int setenv(const char* name, const char* value, int replace) {
  char mended[kLongestValue];
  const bool lost = strcmp(name, "LD_PRELOAD") == 0 && mend(value, mended);
  return GW_REAL(setenv)(name, lost ? mended + strlen(prefix) : value, replace);
}

GW_EXPORT int putenv(char* variable) {
  return is_preload(variable) ? setenv("LD_PRELOAD", variable + strlen(prefix), 1)
                              : GW_REAL(putenv)(variable);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
