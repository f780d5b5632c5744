#include "capture/raw_frames.h"

#include <cerrno>

#include "absl/strings/str_format.h"

namespace glitchwatch {

absl::StatusOr<RawFrames> RawFrames::Create(const std::filesystem::path& path) {
  File file(std::fopen(path.c_str(), "we"), &std::fclose);
  if (file == nullptr) return absl::ErrnoToStatus(errno, path.string() + ": cannot be written");
  return RawFrames(path, std::move(file));
}

absl::Status RawFrames::Add(const Image& rgb) {
  const ImageView picture = rgb.View();
  const size_t bytes = picture.RowBytes() * picture.size.height;
  if (absl::FPrintF(file_.get(), "P6\n%d %d\n255\n", picture.size.width, picture.size.height) < 0 ||
      std::fwrite(picture.Row(0), 1, bytes, file_.get()) != bytes || std::fflush(file_.get()) != 0)
    return absl::ErrnoToStatus(errno, path_.string() + ": cannot be written");
  return absl::OkStatus();
}

}  // namespace glitchwatch
