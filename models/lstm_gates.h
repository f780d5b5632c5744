#ifndef GLITCHWATCH_MODELS_LSTM_GATES_H_
#define GLITCHWATCH_MODELS_LSTM_GATES_H_

#include <cstddef>

namespace glitchwatch {

// One ConvLSTM step after its convolutions, in one pass over memory, for scoring on the CPU.
// `sums` is [pixels, 4 * channels], in ConvLstm's gate order. `cell` and `hidden` are
// [pixels, channels]; `cell` is read and updated.
void StepLstmGates(size_t pixels, size_t channels, const float* sums, float* cell, float* hidden);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_LSTM_GATES_H_
