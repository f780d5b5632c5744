#ifndef GLITCHWATCH_FRAME_SHRINK_H_
#define GLITCHWATCH_FRAME_SHRINK_H_

#include <cstdint>

#include "frame/image.h"

namespace glitchwatch {

// Models store this. The results of Shrink never change under one version.
inline constexpr int kShrinkVersion = 1;

// BT.601's weights in 256ths.
constexpr uint8_t Gray(uint8_t red, uint8_t green, uint8_t blue) {
  return static_cast<uint8_t>((77 * red + 150 * green + 29 * blue + 128) >> 8);
}

// Turns a valid image into gray (1 channel) or RGB (3) of the given size, in integers alone. Each
// result is the mean of the source area under it, rounded half up. An image that already has this
// form comes out unchanged, so a client may shrink frames before sending them.
Image Shrink(const ImageView& source, Size size, int channels);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_FRAME_SHRINK_H_
