// What every shim has: the faults to make, and a way to tell whether two plays are the same.
// stage.py sets the REC_ variables that it reads.
#ifndef GLITCHWATCH_EVAL_BENCHMARK_SHIMS_HARNESS_H_
#define GLITCHWATCH_EVAL_BENCHMARK_SHIMS_HARNESS_H_

#include <stddef.h>

typedef struct {
  char kind[32];
  int first, last;
  unsigned salt;
} Stretch;

extern int frame;  // The one being drawn. Below zero in the lead-in.
extern unsigned seed;

int is_seen(void);  // Whether the recorder keeps this frame. If not, it need not be drawn.
const Stretch* stretch_at(int index);  // Null where nothing is to be broken.
int is(const Stretch* s, const char* kind);

float noise(unsigned a, unsigned b);  // In [-1, 1).
float between(float low, float high, unsigned a, unsigned b);
// Whether a stretch breaks the texture with this number. It breaks 15% to 60% of them.
int chosen(const Stretch* s, unsigned texture);

// Adds to this frame's fingerprint, which tells whether two plays are the same play. Give it what
// no fault changes, such as where the camera is. The order of calls does not matter.
void note_state(const void* bytes, size_t size);

// Writes down the fingerprint, and counts the frame.
void end_frame(void);

#endif  // GLITCHWATCH_EVAL_BENCHMARK_SHIMS_HARNESS_H_
