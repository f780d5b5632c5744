#include "media/sources/from_screen.h"

#include <algorithm>

#include "media/mat.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {

Image FromScreen(const ImageView& screen, int longest_side) {
  cv::Mat pixels(screen.size.height, screen.size.width, CV_8UC4,
                 const_cast<uint8_t*>(screen.bytes.data()), screen.Stride());
  while (std::max(pixels.cols, pixels.rows) > longest_side &&
         std::min(pixels.cols, pixels.rows) > 1) {
    cv::Mat half;
    cv::resize(pixels(cv::Rect({}, pixels.size() / 2 * 2)), half, pixels.size() / 2, 0, 0,
               cv::INTER_AREA);
    pixels = half;
  }
  Image image = Image::Black({pixels.cols, pixels.rows}, 3);
  const int code = screen.format == PixelFormat::kBgra ? cv::COLOR_BGRA2RGB : cv::COLOR_RGBA2RGB;
  const cv::Mat upright = AsMat(image);
  cv::cvtColor(pixels, upright, code);
  if (screen.bottom_up) cv::flip(upright, upright, 0);
  return image;
}

}  // namespace glitchwatch
