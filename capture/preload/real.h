#ifndef GLITCHWATCH_CAPTURE_PRELOAD_REAL_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_REAL_H_

// Before a function that takes the place of the game's own.
#define GW_EXPORT __attribute__((visibility("default")))

// The function of that name that the game would have had without this library.
void* gw_real(const char* name);

// gw_real is to look in this library too, which the game has opened.
void gw_look_in(void* library);
// This library's own exported function of that name, or null.
void* gw_own(const char* name);

// The path of the program or library that lies at this address, or null.
const char* gw_file_of(const void* address);

static inline void* gw_real_once(void** kept, const char* name) {
  if (!*kept) *kept = gw_real(name);
  return *kept;
}

// In a function: the same as gw_real, with its own type, and looked up once.
#define GW_REAL(function)                                    \
  __extension__({                                            \
    static void* real;                                       \
    (__typeof__(&(function)))gw_real_once(&real, #function); \
  })

typedef void* GwLookup(void* library, const char* name);
GwLookup* gw_real_dlsym(void);

// By the monotonic clock, whatever the game is told.
double gw_real_seconds(void);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_REAL_H_
