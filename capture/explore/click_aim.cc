#include "capture/explore/click_aim.h"

#include <cmath>

#include "capture/explore/draw.h"
#include "media/mat.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {

Step::Aim ChooseAim(const Image& picture, std::span<const Step::Aim> earlier, Random& random) {
  constexpr float kNear = 0.05F;  // A share of the window.
  // A wide median is the background, from which all of a small shape differs, and not only its
  // edge.
  cv::Mat fine;
  cv::Mat coarse;
  cv::blur(AsMat(picture), fine, {3, 3});
  cv::medianBlur(AsMat(picture), coarse, 21);
  std::vector<Step::Aim> aims;
  std::vector<float> weights;
  for (int y = 0; y < fine.rows; ++y) {
    for (int x = 0; x < fine.cols; ++x) {
      const Step::Aim aim = {(static_cast<float>(x) + 0.5F) / static_cast<float>(fine.cols),
                             (static_cast<float>(y) + 0.5F) / static_cast<float>(fine.rows)};
      const cv::Vec3f apart =
          cv::Vec3f(fine.at<cv::Vec3b>(y, x)) - cv::Vec3f(coarse.at<cv::Vec3b>(y, x));
      float weight = 1 + apart.dot(apart);
      for (const Step::Aim& other : earlier)
        weight *=
            std::abs(aim.x - other.x) < 2 * kNear && std::abs(aim.y - other.y) < kNear ? 0.1F : 1;
      aims.push_back(aim);
      weights.push_back(weight);
    }
  }
  return aims[DrawByWeight(weights, random).value_or(0)];
}

}  // namespace glitchwatch
