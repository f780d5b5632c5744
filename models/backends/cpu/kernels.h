#ifndef GLITCHWATCH_MODELS_BACKENDS_CPU_KERNELS_H_
#define GLITCHWATCH_MODELS_BACKENDS_CPU_KERNELS_H_

#include <span>
#include <string_view>

#include "models/backends/cpu/feature_map.h"
#include "models/backends/cpu/filter.h"

namespace glitchwatch {

// The vector code of the CPU scorer. It is compiled for several instruction sets, and the best that
// the CPU has is chosen at run time. None of it allocates.

// How many floats of scratch Convolve needs for an input of this size.
size_t ScratchFloats(const Filter& filter, int rows, int columns);

// out = filter(in) + addend. A 3x3 filter needs an OwnedMap's border of zeros around `in`. `addend`
// may be null.
void Convolve(const Filter& filter, const Map& in, const Map& out, const Map* addend,
              float* scratch);

// One ConvLSTM step after its convolutions. `sums` has ConvLstm's four gates, each of the
// cell's channels, a multiple of kBlock. `cell` is updated, and is taken to be zero on the `first`
// step.
void StepGates(const Map& sums, bool first, const Map& cell, const Map& hidden);

// Raises e to each value, of which there are a multiple of kBlock. Results stay within 2^-30 and
// 2^30.
void Exponentiate(std::span<float> values);

// Does nothing but independent multiply-adds, which no matrix product can outrun. Returns how many
// floating-point operations it did.
double MultiplyFlatOut(Precision precision);

// Such as "AVX2".
std::string_view InstructionSet();

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_CPU_KERNELS_H_
