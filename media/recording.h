#ifndef GLITCHWATCH_MEDIA_RECORDING_H_
#define GLITCHWATCH_MEDIA_RECORDING_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "frame/frame_stream.h"
#include "frame/image.h"

namespace glitchwatch {

// The rate given to pictures that carry no times.
inline constexpr double kDefaultImageRate = 30;

struct DecodedFrame {
  int64_t index = 0;  // From 0.
  double time = 0;    // Seconds since the first frame.
  Image image;        // RGB.
  // RGB, and not black where a bug shows. Only labelled episodes have one.
  std::optional<Image> mask;

  Frame View() const { return {index, time, image.View()}; }
};

// A video file, a folder of images or a World of Bugs episode, read once from start to end. Errors
// name the file.
class Recording {
 public:
  static absl::StatusOr<std::unique_ptr<Recording>> Open(const std::filesystem::path& path,
                                                         double image_rate = kDefaultImageRate);
  virtual ~Recording() = default;

  // Nothing at the end. A damaged recording yields the frames it has, then kDataLoss.
  virtual absl::StatusOr<std::optional<DecodedFrame>> Next() = 0;
  // The mean, in frames a second.
  virtual double frame_rate() const = 0;
  // From the header, where there is one. Good for progress only.
  virtual std::optional<int64_t> expected_frames() const = 0;
};

// Gives each frame to `use`, until the end, an error from either, or a request to stop.
absl::Status ForEachFrame(Recording& recording, const Progress& progress,
                          const std::function<absl::Status(const DecodedFrame&)>& use);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MEDIA_RECORDING_H_
