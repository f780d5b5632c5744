#ifndef GLITCHWATCH_MODELS_APPEARANCE_PALETTE_H_
#define GLITCHWATCH_MODELS_APPEARANCE_PALETTE_H_

#include <span>
#include <string>
#include <vector>

#include "frame/result.h"

namespace glitchwatch {

// A palette has one byte for each of 16 x 16 x 16 colours, red slowest: 1 if clean play may show
// it.
inline constexpr size_t kPaletteBytes = 4096;

// Adds the colours of these RGB pictures, and those that another capture could turn them into.
void ExtendPalette(std::span<const Image* const> pictures, std::string& palette);

// 1 for each patch that lies in a mask or just beside one.
std::vector<uint8_t> IgnoredPatches(Size patches, std::span<const Region> masks);

// For each patch, the share of its 4x4 blocks whose colour it lacks. 0 where `ignored` is not.
std::vector<float> NewColours(const Image& picture, std::string_view palette,
                              std::span<const uint8_t> ignored);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_PALETTE_H_
