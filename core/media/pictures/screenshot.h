#ifndef GLITCHWATCH_MEDIA_PICTURES_SCREENSHOT_H_
#define GLITCHWATCH_MEDIA_PICTURES_SCREENSHOT_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "opencv2/core/mat.hpp"

namespace glitchwatch {

// All that an image file shows.
struct Screenshot {
  struct Picture {
    cv::Mat rgb;
    cv::Mat alpha;  // Empty if the file has none.
  };

  std::vector<Picture> pictures;  // Several of one size, if it is animated.

  // An error names the file.
  static absl::StatusOr<Screenshot> Read(const std::filesystem::path& file);
};

// Converts the pictures to sRGB if the file names other primaries, as one in Display P3 does.
// Returns whether it does.
bool ConvertToSrgb(const std::filesystem::path& file, Screenshot& screenshot);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MEDIA_PICTURES_SCREENSHOT_H_
