// Breaks a draw call of OpenGL with the code of `glitchwatch mutate`, but as the plan says.
#ifndef GLITCHWATCH_EVAL_BENCHMARK_SHIMS_MUTATION_H_
#define GLITCHWATCH_EVAL_BENCHMARK_SHIMS_MUTATION_H_

#include "capture/preload/mutate/gl/draw.h"
#include "capture/preload/real.h"
#include "harness.h"

// Before a call that the stretch is to break, if its kind is one of `mutate`'s. After the call
// comes gw_end_draw.
struct GwDraw begin_mutation(const Stretch* s);

#endif  // GLITCHWATCH_EVAL_BENCHMARK_SHIMS_MUTATION_H_
