#ifndef GLITCHWATCH_MEDIA_PICTURES_GRAY_COPY_H_
#define GLITCHWATCH_MEDIA_PICTURES_GRAY_COPY_H_

#include <memory>

#include "frame/image.h"

namespace glitchwatch {

// Several times as quick as Shrink at the same size, and so not the gray that a model is given.
std::shared_ptr<const Image> GrayCopy(const Image& picture);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MEDIA_PICTURES_GRAY_COPY_H_
