#include "capture/preload/settings.h"

#include <stdlib.h>

static long setting(const char* name) {
  const char* text = getenv(name);
  return text ? strtol(text, NULL, 10) : 0;
}

enum GwMode gw_mode(void) {
  static int mode = -1;
  if (mode < 0) mode = (int)setting(GW_MODE);
  return (enum GwMode)mode;
}

double gw_rate(void) { return (double)setting(GW_RATE); }

unsigned gw_seed(void) { return (unsigned)setting(GW_SEED); }

int64_t gw_date(void) {
  static int64_t date;
  if (!date) date = setting(GW_DATE);
  return date;
}
