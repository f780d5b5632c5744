#ifndef GLITCHWATCH_MEDIA_CODEC_FRAME_CONVERTER_H_
#define GLITCHWATCH_MEDIA_CODEC_FRAME_CONVERTER_H_

#include <array>

#include "absl/status/statusor.h"
#include "frame/image.h"
#include "media/codec/ffmpeg.h"
#include "opencv2/core.hpp"

namespace glitchwatch {

// Turns one video's decoded frames into upright RGB in standard range, with square pixels.
class FrameConverter {
 public:
  // Frames are reduced by a whole factor, as long as that leaves `enough_side` pixels.
  FrameConverter(const AVCodecParameters& parameters, int enough_side);

  absl::StatusOr<Image> Convert(const AVFrame& frame, double pixel_shape = 1);

  // Upright, and before it is reduced.
  Size SourceSize(const AVFrame& frame) const;

 private:
  // How a stored picture is turned or mirrored for showing: it is transposed first.
  struct Orientation {
    bool transposed = false;
    bool mirrored = false;
    bool upside_down = false;
  };

  static Orientation OrientationOf(const AVCodecParameters& parameters);
  absl::Status Prepare(const AVFrame& frame);

  const int enough_side_;
  const Orientation orientation_;
  std::array<int, 6> layout_{};  // What all below was made for.
  Size size_;
  int factor_ = 1;
  bool by_planes_ = false;
  Owned<SwsContext> scaler_;
  std::array<cv::Mat, 3> planes_;
  cv::Mat padded_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MEDIA_CODEC_FRAME_CONVERTER_H_
