// What a mutation's salt settles.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_CHOICES_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_CHOICES_H_

#include <stdint.h>

uint32_t gw_mix(uint32_t a, uint32_t b);
// Each is the same in every frame of one mutation. `which` tells its choices apart.
uint32_t gw_choice(uint32_t which, uint32_t among);
float gw_between(uint32_t which, float low, float high);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_CHOICES_H_
