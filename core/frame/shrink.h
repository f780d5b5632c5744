#ifndef GLITCHWATCH_FRAME_SHRINK_H_
#define GLITCHWATCH_FRAME_SHRINK_H_

#include <cstdint>

#include "frame/gray.h"
#include "frame/pixels.h"

namespace glitchwatch {

// Models store this. The results of Shrink never change under one version.
inline constexpr int kShrinkVersion = 1;

// The side of a block whose colours a model takes as one. See split_picture.h.
inline constexpr int kColourBlock = 4;

constexpr Size InBlocks(Size size) {
  return {(size.width + kColourBlock - 1) / kColourBlock,
          (size.height + kColourBlock - 1) / kColourBlock};
}

// Turns a valid image into gray (1 channel) or RGB (3) of the given size, in integers alone. Each
// result is the mean of the source area under it, rounded half up. An image that already has this
// form comes out unchanged, so a client may shrink frames before sending them.
Image Shrink(const ImageView& source, Size size, int channels);

// Top row first, with no padding. Returns the end of what it wrote.
uint8_t* CopyRows(const ImageView& image, uint8_t* to);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_FRAME_SHRINK_H_
