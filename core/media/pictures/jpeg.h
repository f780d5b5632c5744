#ifndef GLITCHWATCH_MEDIA_PICTURES_JPEG_H_
#define GLITCHWATCH_MEDIA_PICTURES_JPEG_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "frame/image.h"

namespace glitchwatch {

// The bytes of a JPEG file. `quality` is from 0 to 100.
std::string CompressJpeg(const Image& picture, int quality);

// JPEG in base64, the form in which pages and JSON files hold pictures. Shrinks the picture to at
// most `longest_side` first.
std::string EncodeJpeg(const Image& picture, int longest_side = kLargestFrameSide);
// To RGB.
absl::StatusOr<Image> DecodeJpeg(std::string_view base64);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MEDIA_PICTURES_JPEG_H_
