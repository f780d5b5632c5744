#ifndef GLITCHWATCH_MODELS_SCORING_ROW_JUMP_H_
#define GLITCHWATCH_MODELS_SCORING_ROW_JUMP_H_

#include <span>

#include "frame/image.h"

namespace glitchwatch {

// How unevenly the picture's rows changed pace over three frames, oldest first. In play all rows
// speed up or slow down together. Across a tear, or where a part flickers, some leap and others do
// not. It is 0 when a frame is repeated whole. `ignored` has a value for each cell, and those that
// are not 0 do not count.
float RowJump(const Image& first, const Image& second, const Image& third,
              std::span<const uint8_t> ignored);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SCORING_ROW_JUMP_H_
