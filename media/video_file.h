#ifndef GLITCHWATCH_MEDIA_VIDEO_FILE_H_
#define GLITCHWATCH_MEDIA_VIDEO_FILE_H_

#include "media/recording.h"

namespace glitchwatch {

// Reads through FFmpeg, as OpenCV does, since OpenCV's reader hides damage and true timestamps.
// `fallback_rate` stands in when the file states no frame rate.
absl::StatusOr<std::unique_ptr<Recording>> OpenVideoFile(const std::filesystem::path& path,
                                                         double fallback_rate);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MEDIA_VIDEO_FILE_H_
