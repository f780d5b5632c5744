#ifndef GLITCHWATCH_FRAME_SPLIT_PICTURE_H_
#define GLITCHWATCH_FRAME_SPLIT_PICTURE_H_

#include <memory>

#include "absl/status/status.h"
#include "frame/pixels.h"

namespace glitchwatch {

// Pixels that stay valid for as long as any copy of this does.
struct HeldPixels : ImageView {
  std::shared_ptr<const void> owner;

  static HeldPixels Of(Image image);
};

// All that a model reads of a colour picture, in two fifths of the bytes. Each part is what Shrink
// makes of that picture, so a client may send just these.
struct SplitPicture {
  HeldPixels gray;
  HeldPixels colours;  // RGB: the mean of each block of kColourBlock pixels a side.

  // `rgb` is in whole blocks.
  static SplitPicture Of(const ImageView& rgb);
};

absl::Status ValidateSplit(const ImageView& gray, const ImageView& colours);

// An RGB picture again, for people to look at. Its colours are as coarse as the blocks.
Image JoinColours(const ImageView& gray, const ImageView& colours);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_FRAME_SPLIT_PICTURE_H_
