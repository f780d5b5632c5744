#ifndef GLITCHWATCH_CAPTURE_RAW_FRAMES_H_
#define GLITCHWATCH_CAPTURE_RAW_FRAMES_H_

#include <cstdio>
#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "frame/image.h"

namespace glitchwatch {

// Writes pictures with no loss, as one binary PPM after another. The file may be a pipe, whose
// reader gets each picture at once, and holds the writer back if it is slow.
class RawFrames {
 public:
  static absl::StatusOr<RawFrames> Create(const std::filesystem::path& path);

  absl::Status Add(const Image& rgb);

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  RawFrames(std::filesystem::path path, File file)
      : path_(std::move(path)), file_(std::move(file)) {}

  std::filesystem::path path_;
  File file_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_RAW_FRAMES_H_
