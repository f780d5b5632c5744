#ifndef GLITCHWATCH_FRAME_PLACE_NAME_H_
#define GLITCHWATCH_FRAME_PLACE_NAME_H_

#include <string_view>

#include "frame/result.h"

namespace glitchwatch {

// Such as "top left" or "most of the picture".
std::string_view PlaceName(const Region& region);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_FRAME_PLACE_NAME_H_
