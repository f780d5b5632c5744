#ifndef GLITCHWATCH_CAPTURE_PRELOAD_SETTINGS_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_SETTINGS_H_

#include "capture/link/messages.h"

// What `watch` has put in the environment.
enum GwMode gw_mode(void);
double gw_rate(void);
unsigned gw_seed(void);
int64_t gw_date(void);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_SETTINGS_H_
