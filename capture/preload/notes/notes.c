#include "capture/preload/notes/notes.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { kPlaces = 1 << 20, kMostNotes = kPlaces / 2, kMostParts = 8 };

// A hash table of what has been noted. Pages that are never touched cost nothing.
static _Atomic uint64_t noted[kPlaces];
static atomic_int count;

uint64_t gw_hash(uint64_t seed, const char* text, size_t length) {
  uint64_t hash = 0xCBF29CE484222325 ^ seed;  // FNV-1a
  for (size_t i = 0; i < length; ++i) hash = (hash ^ (uint8_t)text[i]) * 0x100000001B3;
  return hash;
}

bool gw_is_new(enum GwNote kind, const char* key) {
  if (count > kMostNotes) return false;
  const uint64_t hash = gw_hash((uint64_t)kind << 56, key, strlen(key)) | 1;
  for (size_t at = (hash >> 24) % kPlaces;; at = (at + 1) % kPlaces) {
    uint64_t there = 0;
    if (atomic_compare_exchange_strong(&noted[at], &there, hash)) break;
    if (there == hash) return false;
  }
  if (count++ == kMostNotes) gw_write_note(kGwTooManyNotes, (const char*[]){NULL});
  return true;
}

// The file is opened each time, since a game may close descriptors that it does not know.
void gw_write_note(enum GwNote kind, const char* const* parts) {
  const char* path = getenv(GW_NOTES);
  if (!path) return;
  char head[16];
  struct iovec pieces[kMostParts + 2] = {
      {head, (size_t)snprintf(head, sizeof head, "%c%d ", kind, getpid())}};
  int used = 1;
  for (; *parts && used <= kMostParts; ++parts)
    pieces[used++] = (struct iovec){(void*)*parts, strlen(*parts)};
  pieces[used++] = (struct iovec){"", 1};
  const long file = syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0) return;
  syscall(SYS_writev, file, pieces, used);
  syscall(SYS_close, file);
}
