#ifndef GLITCHWATCH_MEDIA_PICTURES_BARS_H_
#define GLITCHWATCH_MEDIA_PICTURES_BARS_H_

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

#include "frame/image.h"

namespace glitchwatch {

// One plain colour along the sides of a picture, which the capture added.
struct Bars {
  // Gives a frame from that share of the recording's length, if it can.
  using Sampler = std::function<std::optional<Image>(double share)>;

  Size picture;
  int left = 0;  // The thickness of each.
  int right = 0;
  int top = 0;
  int bottom = 0;
  std::array<uint8_t, 3> colour = {};

  // Bars that `first` and every sample of its size have. A bar on one side, or of another colour
  // than black, may be a bug, so it is left in if the picture is nearer the shape of `model` with
  // it. That may be empty.
  static Bars Find(const Image& first, const Sampler& sample, Size model);

  bool Any() const { return left + right + top + bottom > 0; }
  bool AreBlack() const { return colour == decltype(colour)(); }
  // Whether the picture is nearer the shape of `model` with them than without.
  bool GiveTheShapeOf(Size model) const;
  // Whether the picture has spread over most of a bar, as at the end of a cut scene.
  bool AreLit(const Image& image) const;
  // The picture may be a larger copy of the one that they were found in.
  Image Remove(Image image) const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MEDIA_PICTURES_BARS_H_
