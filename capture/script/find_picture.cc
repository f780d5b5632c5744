#include "capture/script/find_picture.h"

#include <algorithm>

#include "media/mat.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {

std::optional<WindowPoint> FindPicture(const Image& picture, const Image& screen) {
  // What is left unexplained may be this share of the picture's own variance, or else no more than
  // compression leaves, in squared levels.
  constexpr double kShareOfVariance = 0.1;
  constexpr double kCompressionError = 6 * 6;
  if (picture.size.width > screen.size.width || picture.size.height > screen.size.height)
    return std::nullopt;
  cv::Mat errors;
  cv::matchTemplate(AsMat(screen), AsMat(picture), errors, cv::TM_SQDIFF);
  cv::Point corner;
  cv::minMaxLoc(errors, nullptr, nullptr, &corner);
  const cv::Mat found = AsMat(screen)(cv::Rect(corner, AsMat(picture).size()));
  const double error =
      cv::norm(found, AsMat(picture), cv::NORM_L2SQR) / static_cast<double>(picture.pixels.size());
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(AsMat(picture), mean, deviation);
  if (error > std::max(kCompressionError, kShareOfVariance * deviation.dot(deviation) / 3))
    return std::nullopt;
  return WindowPoint{corner.x + picture.size.width / 2, corner.y + picture.size.height / 2};
}

}  // namespace glitchwatch
