// Notes each file that the game looks for through the C library, and whether it was there.
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "capture/preload/notes/notes.h"
#include "capture/preload/real.h"

// Of the name, without its extension, that this thread missed last. 0 once it has found a file.
static _Thread_local uint64_t sought;

__attribute__((noinline)) static void write_path(enum GwNote kind, const char* before, int folder,
                                                 const char* path) {
  char above[PATH_MAX] = "";
  if (path[0] != '/') {
    char link[32] = "/proc/self/cwd";
    if (folder != AT_FDCWD) snprintf(link, sizeof link, "/proc/self/fd/%d", folder);
    if (readlink(link, above, sizeof above - 1) < 0) return;
  }
  gw_write_note(kind, (const char*[]){before, above, above[0] ? "/" : "", path, NULL});
}

static void note_path(enum GwNote kind, int folder, const char* path) {
  if (gw_is_new(kind, path)) write_path(kind, "", folder, path);
}

// `file` is what was opened, or else negative. What has no extension is mostly a folder, a device
// or a cache, and is left out.
static void note_look(enum GwNote if_found, bool found, int folder, const char* path, int file) {
  const int error = errno;
  if (!found && error != ENOENT) return;
  const char* name = basename(path);
  const char* dot = strrchr(name, '.');
  if (!dot || dot == name) return;
  const uint64_t stem = gw_hash(0, name, (size_t)(dot - name));
  if (found && sought == stem) note_path(kGwFoundInstead, folder, path);
  sought = found ? 0 : stem;
  if (if_found != kGwWrites) {
    note_path(found ? if_found : kGwMissed, folder, path);
  } else if (found && gw_is_new(kGwWrites, path)) {
    struct stat facts = {0};
    syscall(SYS_fstat, file, &facts);
    char size[24];
    snprintf(size, sizeof size, "%ld ", facts.st_size);
    write_path(kGwWrites, size, folder, path);
  }
  errno = error;
}

static int opened(int file, int folder, const char* path, int flags) {
  note_look((flags & O_ACCMODE) == O_RDONLY ? kGwRead : kGwWrites, file >= 0, folder, path, file);
  return file;
}

static FILE* opened_stream(FILE* stream, const char* path, const char* mode) {
  if (path) {
    note_look(mode[0] == 'r' ? kGwRead : kGwWrites, stream != NULL, AT_FDCWD, path,
              stream ? fileno(stream) : -1);
  }
  return stream;
}

static int looked(int result, int folder, const char* path) {
  if (path) note_look(kGwFound, result == 0, folder, path, -1);
  return result;
}

// Takes the place of the C library's `symbol`, which the body calls as `real`. The name in C is
// another, since the library's headers declare some of these in their own ways.
#define GW_HOOK(type, symbol, parameters, ...)              \
  GW_EXPORT type hook_##symbol parameters __asm__(#symbol); \
  type hook_##symbol parameters {                           \
    static void* kept;                                      \
    static bool asked;                                      \
    if (!__atomic_load_n(&asked, __ATOMIC_ACQUIRE)) {       \
      kept = gw_real_dlsym()(RTLD_NEXT, #symbol);           \
      __atomic_store_n(&asked, true, __ATOMIC_RELEASE);     \
    }                                                       \
    __typeof__(&hook_##symbol) real = kept;                 \
    __VA_ARGS__;                                            \
  }

// The mode is read whether or not one was passed, which is harmless on x86-64.
#define GW_MODE_AFTER(flags)                \
  va_list rest;                             \
  va_start(rest, flags);                    \
  const mode_t mode = va_arg(rest, mode_t); \
  va_end(rest)

#define GW_OPEN(symbol)                                                          \
  GW_HOOK(int, symbol, (const char* path, int flags, ...), GW_MODE_AFTER(flags); \
          return opened(real(path, flags, mode), AT_FDCWD, path, flags))
#define GW_OPEN_AT(symbol)                                                                   \
  GW_HOOK(int, symbol, (int folder, const char* path, int flags, ...), GW_MODE_AFTER(flags); \
          return opened(real(folder, path, flags, mode), folder, path, flags))
#define GW_CHECKED_OPEN(symbol)                       \
  GW_HOOK(int, symbol, (const char* path, int flags), \
          return opened(real(path, flags), AT_FDCWD, path, flags))
#define GW_FOPEN(symbol)                                       \
  GW_HOOK(FILE*, symbol, (const char* path, const char* mode), \
          return opened_stream(real(path, mode), path, mode))
#define GW_FREOPEN(symbol)                                                   \
  GW_HOOK(FILE*, symbol, (const char* path, const char* mode, FILE* stream), \
          return opened_stream(real(path, mode, stream), path, mode))
// A C library has either stat or __xstat for dlsym to find, and games call both.
#define GW_STAT_CALL(flags, ...)                                                                \
  looked(real ? real(__VA_ARGS__) : (int)syscall(SYS_newfstatat, AT_FDCWD, path, facts, flags), \
         AT_FDCWD, path)
#define GW_STAT(symbol, flags) \
  GW_HOOK(int, symbol, (const char* path, void* facts), return GW_STAT_CALL(flags, path, facts))
#define GW_OLD_STAT(symbol, flags)                                   \
  GW_HOOK(int, symbol, (int version, const char* path, void* facts), \
          return GW_STAT_CALL(flags, version, path, facts))

GW_OPEN(open)
GW_OPEN(open64)
GW_OPEN_AT(openat)
GW_OPEN_AT(openat64)
GW_CHECKED_OPEN(__open_2)
GW_CHECKED_OPEN(__open64_2)
GW_FOPEN(fopen)
GW_FOPEN(fopen64)
GW_FREOPEN(freopen)
GW_FREOPEN(freopen64)
GW_STAT(stat, 0)
GW_STAT(stat64, 0)
GW_STAT(lstat, AT_SYMLINK_NOFOLLOW)
GW_STAT(lstat64, AT_SYMLINK_NOFOLLOW)
GW_OLD_STAT(__xstat, 0)
GW_OLD_STAT(__xstat64, 0)
GW_OLD_STAT(__lxstat, AT_SYMLINK_NOFOLLOW)
GW_OLD_STAT(__lxstat64, AT_SYMLINK_NOFOLLOW)
GW_HOOK(int, access, (const char* path, int how), return looked(real(path, how), AT_FDCWD, path))
