#ifndef GLITCHWATCH_MODELS_NETWORKS_COLOUR_COLOUR_PLANES_H_
#define GLITCHWATCH_MODELS_NETWORKS_COLOUR_COLOUR_PLANES_H_

#include <cstddef>

#include "frame/shrink.h"
#include "frame/split_picture.h"

namespace glitchwatch {

// What the colour network is fed for each block of 4x4 pixels, all from logarithms of brightness:
// its 16 pixels less their mean; a summary, of that mean, two planes of hue and three of how busy
// it is; and its place in the picture.
inline constexpr int kPlaneBlock = kColourBlock;
inline constexpr int kFirstSummaryPlane = 16;
inline constexpr int kSummaryPlanes = 6;
inline constexpr int kColourPlaneCount = 24;
// A level's logarithm is taken once the first is added, and the second is then taken off.
inline constexpr float kDarkestLevel = 12;
inline constexpr float kMiddleLogLevel = 4.3F;

// Writes [height / 4, width / 4, kColourPlaneCount], with rows
// `row_stride` floats apart.
void WriteColourPlanes(const SplitPicture& picture, float* planes, ptrdiff_t row_stride);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_NETWORKS_COLOUR_COLOUR_PLANES_H_
