#ifndef GLITCHWATCH_FRAME_THUMBNAIL_H_
#define GLITCHWATCH_FRAME_THUMBNAIL_H_

#include <array>
#include <span>

#include "frame/masks.h"
#include "frame/result.h"

namespace glitchwatch {

inline constexpr Size kThumbnailSize = {16, 12};

// A frame as a few gray cells: enough to know a place again, whatever the model.
using Thumbnail = std::array<uint8_t, size_t{kThumbnailSize.width} * kThumbnailSize.height>;

Thumbnail MakeThumbnail(const ImageView& image);

// The share of the cells outside `masks` that differ by more than compression explains.
double ShareThatDiffers(const Thumbnail& a, const Thumbnail& b, const Masks& masks = {});
inline bool SamePicture(const Thumbnail& a, const Thumbnail& b) {
  return ShareThatDiffers(a, b) == 0;
}

// Up to 1: how well the two correlate once the camera's small turns are undone. 0 if either is
// flat.
// The cells of `left_out` do not count.
float Likeness(const Thumbnail& a, const Thumbnail& b, const Region& left_out = {0, 0, 0, 0});

}  // namespace glitchwatch

#endif  // GLITCHWATCH_FRAME_THUMBNAIL_H_
