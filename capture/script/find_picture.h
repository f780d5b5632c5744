#ifndef GLITCHWATCH_CAPTURE_SCRIPT_FIND_PICTURE_H_
#define GLITCHWATCH_CAPTURE_SCRIPT_FIND_PICTURE_H_

#include <optional>

#include "capture/input/hands.h"
#include "frame/pixels.h"

namespace glitchwatch {

// The middle of where `screen` shows `picture`, at its own size, if it does. Both are RGB. It
// allows for compression and for a little that moves.
std::optional<WindowPoint> FindPicture(const Image& picture, const Image& screen);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_SCRIPT_FIND_PICTURE_H_
