#include "capture/preload/vulkan/dispatch.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct GwEntry* entries;

static struct GwEntry** link_to(const void* key, const void* owner) {
  struct GwEntry** link = &entries;
  while (*link && ((*link)->key != key || (*link)->owner != owner)) link = &(*link)->next;
  return link;
}

void gw_add_entry(struct GwEntry* entry, const void* key, const void* owner) {
  pthread_mutex_lock(&mutex);
  *entry = (struct GwEntry){key, owner, entries};
  entries = entry;
  pthread_mutex_unlock(&mutex);
}

void* gw_find_entry(const void* key, const void* owner) {
  pthread_mutex_lock(&mutex);
  struct GwEntry* entry = *link_to(key, owner);
  pthread_mutex_unlock(&mutex);
  return entry;
}

void* gw_remove_entry(const void* key, const void* owner) {
  pthread_mutex_lock(&mutex);
  struct GwEntry** link = link_to(key, owner);
  struct GwEntry* entry = *link;
  if (entry) *link = entry->next;
  pthread_mutex_unlock(&mutex);
  return entry;
}

void gw_free_entries_of(const void* owner) {
  pthread_mutex_lock(&mutex);
  for (struct GwEntry** link = &entries; *link;) {
    struct GwEntry* entry = *link;
    if (entry->owner == owner) {
      *link = entry->next;
      free(entry);
    } else {
      link = &entry->next;
    }
  }
  pthread_mutex_unlock(&mutex);
}
