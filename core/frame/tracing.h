#ifndef GLITCHWATCH_FRAME_TRACING_H_
#define GLITCHWATCH_FRAME_TRACING_H_

#include <array>
#include <map>

#include "frame/thumbnail.h"

namespace glitchwatch {

inline constexpr int kTracingCellSide = 8;
inline constexpr Size kTracingSize = {kThumbnailSize.width * kTracingCellSide,
                                      kThumbnailSize.height* kTracingCellSide};

// The shapes in one cell of a thumbnail, whatever their brightness and contrast. Level and upright
// lines are left out, since any two floors or walls share them.
using CellTracing = std::array<int8_t, size_t{kTracingCellSide} * kTracingCellSide>;

// By the cell's number, for the cells that have shapes. It knows a part of a picture again, such as
// a menu, whatever lies around it and faintly behind it.
using Tracing = std::map<int, CellTracing>;

Tracing MakeTracing(const ImageView& image);

// The cells of `part` that `picture` has too.
Tracing Shared(const Tracing& part, const Tracing& picture);

// It has at least half of them: a menu's title and its chosen line may differ.
bool Shows(const Tracing& picture, const Tracing& part);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_FRAME_TRACING_H_
