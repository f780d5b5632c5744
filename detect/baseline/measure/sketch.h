#ifndef GLITCHWATCH_DETECT_BASELINE_MEASURE_SKETCH_H_
#define GLITCHWATCH_DETECT_BASELINE_MEASURE_SKETCH_H_

#include <array>
#include <memory>
#include <span>

#include "frame/masks.h"
#include "frame/result.h"
#include "opencv2/core/mat.hpp"

namespace glitchwatch {

// Frames are compared in blocks of this many pixels a side.
inline constexpr int kBlockSide = 4;

// A frame's light and its edges in 1.5 kB: enough to find its moment in another run.
class Outline {
 public:
  Outline() = default;
  Outline(const cv::Mat& blocks, const cv::Mat& texture);

  // 0 for the same picture, about 0.7 for unrelated ones, and at most 1.
  float DistanceTo(const Outline& other) const;
  bool IsFlat() const;

 private:
  struct Relief {
    Relief() = default;
    Relief(const cv::Mat& plane, float gain);
    float DistanceTo(const Relief& other) const;

    std::array<uint8_t, size_t{32} * 24> cells = {};
    int sum = 0;
  };

  Relief light_;
  Relief edges_;
};

// A frame as it is compared, with the masked parts painted over.
struct Sketch {
  std::shared_ptr<const Image> picture;  // RGB, and not masked.
  cv::Mat rgb;                           // Masked, and padded to whole blocks.
  cv::Mat luma;
  cv::Mat blocks;   // The mean RGB of each.
  cv::Mat texture;  // The mean step between neighbouring pixels in each.
  Outline outline;

  // `rgb` is in whole blocks. It gets no picture and no outline.
  static Sketch OfPixels(const cv::Mat& rgb);
  static Sketch Of(const Image& frame, Size size, const Masks& masks);
};

// The size at which frames of this size are compared.
Size SketchSize(Size frame);

// The mean of each block of an 8-bit matrix.
cv::Mat BlockMeans(const cv::Mat& pixels);

// The greater step to the pixel on the left and to the one above.
cv::Mat Steps(const cv::Mat& luma);

// The greatest of the three channels of each pixel.
cv::Mat GreatestChannel(const cv::Mat& rgb);

// The greatest difference of a channel in each pixel.
cv::Mat Distance(const cv::Mat& a, const cv::Mat& b);

// Paints the masks, and one pixel around them, which scaling bleeds into. They are shares of
// `size`.
void PaintMasks(const Masks& masks, Size size, cv::Mat& picture);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_MEASURE_SKETCH_H_
