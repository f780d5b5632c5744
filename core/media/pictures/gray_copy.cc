#include "media/pictures/gray_copy.h"

#include "media/mat.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {

std::shared_ptr<const Image> GrayCopy(const Image& picture) {
  if (picture.channels == 1) return std::make_shared<Image>(picture);
  auto gray = std::make_shared<Image>(Image::Black(picture.size, 1));
  cv::cvtColor(AsMat(picture), AsMat(*gray), cv::COLOR_RGB2GRAY);
  return gray;
}

}  // namespace glitchwatch
