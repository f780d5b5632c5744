#ifndef GLITCHWATCH_MODELS_APPEARANCE_PALETTE_H_
#define GLITCHWATCH_MODELS_APPEARANCE_PALETTE_H_

#include <span>
#include <string>
#include <vector>

#include "frame/pixels.h"

namespace glitchwatch {

// A palette has one byte for each of 16 x 16 x 16 colours, red slowest: 1 if clean play may show
// it.
inline constexpr size_t kPaletteBytes = 4096;

// Adds the colours of these RGB pictures, and those that another capture could turn them into.
void ExtendPalette(std::span<const Image* const> pictures, std::string& palette);

// For each patch, the share of its 4x4 blocks whose colour it lacks. 0 where `ignored` is not.
// `colours` are a SplitPicture's.
std::vector<float> NewColours(const ImageView& colours, std::string_view palette,
                              std::span<const uint8_t> ignored);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_PALETTE_H_
