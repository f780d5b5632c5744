#include "media/recording.h"

#include "media/episode.h"
#include "media/image_folder.h"
#include "media/video_file.h"

namespace glitchwatch {

absl::StatusOr<std::unique_ptr<Recording>> Recording::Open(const std::filesystem::path& path,
                                                           double image_rate) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return OpenImageFolder(path, image_rate);
  return IsEpisode(path) ? OpenEpisode(path, image_rate) : OpenVideoFile(path, image_rate);
}

}  // namespace glitchwatch
