// What the mutations of a texture do to its texels.
#ifndef GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_TEXEL_FAULTS_H_
#define GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_TEXEL_FAULTS_H_

#include <stdbool.h>
#include <stdint.h>

struct GwTexels {
  int width, height;
  int format;     // In which they are to be stored, or 0 for plain RGBA.
  uint8_t* rgba;  // From malloc, or null.
};

// For a texture that cannot be read.
struct GwTexels gw_blank_texels(void);

// Does what the mutation says. False if there are no texels, or there is no memory.
bool gw_break_texels(struct GwTexels* texels);

#endif  // GLITCHWATCH_CAPTURE_PRELOAD_MUTATE_TEXEL_FAULTS_H_
