#include "training/faults/assets/regions.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include "opencv2/core.hpp"
#include "opencv2/imgproc.hpp"
#include "training/faults/scene.h"

namespace glitchwatch::asset_faults {

cv::Mat Material(const cv::Mat& picture, Random& random) {
  cv::Mat tones;
  cv::resize(picture, tones, picture.size() / 2, 0, 0, cv::INTER_AREA);
  cv::blur(tones, tones, {3, 3});
  tones.convertTo(tones, CV_32F, 1, 12);
  cv::log(tones, tones);
  const float light = random.Uniform(0.05F, 0.17F);
  cv::transform(tones, tones, cv::Matx33f(light, light, light, 1, -1, 0, -0.5F, -0.5F, 1));
  const int row = random.Int(0, tones.rows - 1);
  const cv::Scalar tone = tones.at<cv::Vec3f>(row, random.Int(0, tones.cols - 1));
  cv::absdiff(tones, tone, tones);
  cv::transform(tones, tones, cv::Matx13f(1, 1, 1));
  cv::Mat region = tones < random.LogUniform(0.15F, 0.55F);
  cv::medianBlur(region, region, 5);
  cv::resize(region, region, picture.size());
  return region;
}

cv::Mat Polygon(cv::Size size, Random& random) {
  cv::Mat region = cv::Mat::zeros(size, CV_8U);
  const float reach = random.LogUniform(8, 0.6F * static_cast<float>(std::max(size.height, 32)));
  const cv::Point2f middle = RandomPoint(size, random);
  if (random.Chance(0.4F)) {
    const cv::Point2f half = cv::Point2f{random.Uniform(0.5F, 1), random.Uniform(0.5F, 1)} * reach;
    cv::rectangle(region, middle - half, middle + half, 255, cv::FILLED);
    return region;
  }
  std::vector<cv::Point> corners(5);
  for (cv::Point& corner : corners)
    corner = middle + cv::Point2f{random.Signed(1.3F), random.Signed(1.3F)} * reach;
  std::vector<cv::Point> hull;
  cv::convexHull(corners, hull);
  cv::fillConvexPoly(region, hull, 255, cv::LINE_AA);
  return region;
}

cv::Mat Shards(cv::Size size, Random& random) {
  cv::Mat region = cv::Mat::zeros(size, CV_8U);
  const cv::Point2f middle = RandomPoint(size, random);
  const float scatter = random.Uniform(15, 90);
  const float reach = random.LogUniform(15, 110);
  for (int left = random.Int(2, 13); left > 0; --left) {
    const cv::Point2f base = middle + cv::Point2f{random.Signed(scatter), random.Signed(scatter)};
    const cv::Point2f length = RandomDirection(random) * reach;
    const cv::Point2f width = RandomDirection(random) * reach / 3;
    const std::array<cv::Point, 3> corners = {base, base + length,
                                              base + length * random.Uniform(0, 1) + width};
    cv::fillConvexPoly(region, corners.data(), corners.size(), 255, cv::LINE_AA);
  }
  return region;
}

cv::Mat Tiles(const cv::Mat& region, Random& random) {
  const auto side = static_cast<int>(random.LogUniform(7, 32));
  cv::Mat tiles;
  cv::resize(region, tiles, {region.cols / side + 1, region.rows / side + 1}, 0, 0, cv::INTER_AREA);
  const float share = random.Uniform(0.2F, 0.7F);
  for (uint8_t& tile : cv::Mat_<uint8_t>(tiles))
    tile = tile > 100 && random.Chance(share) ? 255 : 0;
  cv::resize(tiles, tiles, region.size(), 0, 0, cv::INTER_NEAREST);
  return tiles;
}

cv::Mat Stripes(const cv::Mat& region, Random& random) {
  constexpr int kSide = 64;
  constexpr int kDash = 8;
  cv::Mat stripes(kSide, kSide, CV_8U);
  for (int y = 0; y < kSide; ++y) {
    const bool drawn = random.Chance(0.5F);
    for (int x = 0; x < kSide; x += kDash)
      std::fill_n(stripes.ptr(y, x), kDash, drawn != random.Chance(0.15F) ? 255 : 0);
  }
  if (random.Chance(0.5F)) stripes = stripes.t();
  const float width = random.LogUniform(0.7F, 5);
  return cv::min(region, Laid(stripes, width, region.size(), random));
}

cv::Mat Around(const cv::Rect& box, cv::Size size) {
  cv::Mat region = cv::Mat::zeros(size, CV_8U);
  cv::rectangle(region, box.tl(), box.br(), 255, cv::FILLED);
  cv::blur(region, region, {7, 7});
  return region;
}

cv::Mat Laid(const cv::Mat& texture, float texel, cv::Size size, Random& random) {
  const float turn = random.Chance(0.5F) ? random.Signed(std::numbers::pi_v<float>) : 0;
  const float tilt = random.Chance(0.5F) ? 0.8F / static_cast<float>(size.width + size.height) : 0;
  const cv::Matx33f slope = {1, 0, 0, 0, 1, 0, random.Signed(tilt), random.Signed(tilt), 1};
  cv::Mat laid;
  cv::warpPerspective(
      texture, laid,
      Similarity({}, turn, 1 / texel) * slope * Translation(-RandomPoint(size, random)), size,
      cv::INTER_NEAREST | cv::WARP_INVERSE_MAP, cv::BORDER_WRAP);
  cv::GaussianBlur(laid, laid, {3, 3}, 0.5);
  return laid;
}

}  // namespace glitchwatch::asset_faults
