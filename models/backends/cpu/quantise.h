#ifndef GLITCHWATCH_MODELS_BACKENDS_CPU_QUANTISE_H_
#define GLITCHWATCH_MODELS_BACKENDS_CPU_QUANTISE_H_

#include <cstdint>
#include <span>

namespace glitchwatch {

// A level stands for (level - zero) * step.
struct Levels {
  float step = 1;
  float zero = 0;
};

// Each spreads its levels over the range of these very values. A range learned from clean footage
// would clip just those that a bug brings. The step is not a number if a value is not.
Levels Quantise(std::span<const float> values, uint8_t* levels);
// Any four of these levels add up to one that fits.
Levels Quantise(std::span<const float> values, int16_t* levels);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_CPU_QUANTISE_H_
