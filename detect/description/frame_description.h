#ifndef GLITCHWATCH_DETECT_DESCRIPTION_FRAME_DESCRIPTION_H_
#define GLITCHWATCH_DETECT_DESCRIPTION_FRAME_DESCRIPTION_H_

#include <span>
#include <vector>

#include "frame/pixels.h"
#include "frame/result.h"

namespace glitchwatch {

// How the suspect part of a picture differs from clean ones: a Description's values from its
// picture measures on. The first of `clean` is the most like it, and with none the rest of the
// picture stands in. With `approved`, the first is the very same moment. Pictures and `heat` have
// any size.
std::vector<float> DescribeFrame(const Image& picture, std::span<const Image* const> clean,
                                 const HeatMap& heat, bool approved);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_DESCRIPTION_FRAME_DESCRIPTION_H_
