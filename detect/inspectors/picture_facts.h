#ifndef GLITCHWATCH_DETECT_INSPECTORS_PICTURE_FACTS_H_
#define GLITCHWATCH_DETECT_INSPECTORS_PICTURE_FACTS_H_

#include "frame/image.h"
#include "frame/masks.h"

namespace glitchwatch {

// Simple measures of small pictures, in gray levels. Two pictures have one size.

double MeanLevel(const Image& picture);
double MeanChange(const Image& picture, const Image& previous);

// The mean distance from the mean level.
double Contrast(const Image& picture);

// The masked parts get the mean of the rest, so that a blank picture stays blank.
Image GrayWithoutMasks(const Image& picture, const Masks& masks);

// All but a speck of it is one tone.
bool IsBlank(const Image& picture);

// No pixel changed by more than `noise`, and most by nothing. One blinking icon is enough to fail.
bool IsStill(const Image& picture, const Image& previous, int noise = 6);

// A fade may be too slow for IsStill. Call with each still picture: false, and `level` moves on,
// once the picture is brighter or darker than that.
bool KeepsLevel(const Image& picture, double& level);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_PICTURE_FACTS_H_
