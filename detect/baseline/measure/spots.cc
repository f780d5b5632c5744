#include "detect/baseline/measure/spots.h"

#include <algorithm>

#include "opencv2/imgproc.hpp"

namespace glitchwatch {

std::vector<Spot> FindSpots(const cv::Mat& excess, int gap, double least) {
  if (excess.empty() || cv::sum(excess)[0] < least) return {};
  cv::Mat joined;
  cv::dilate(excess, joined, cv::Mat::ones(gap + 1, gap + 1, CV_8U));
  cv::Mat labels;
  std::vector<Spot> all(cv::connectedComponents(joined, labels));
  for (int y = 0; y < excess.rows; ++y) {
    for (int x = 0; x < excess.cols; ++x) {
      if (excess.at<uint8_t>(y, x) == 0) continue;
      Spot& spot = all[labels.at<int>(y, x)];
      spot.weight += excess.at<uint8_t>(y, x);
      ++spot.area;
      spot.box |= cv::Rect(x, y, 1, 1);
    }
  }
  std::vector<Spot> spots;
  for (int label = 0; label < std::ssize(all); ++label) {
    Spot& spot = all[label];
    if (spot.area == 0 || spot.weight < least) continue;
    spot.excess = excess(spot.box) & (labels(spot.box) == label);
    spots.push_back(std::move(spot));
  }
  std::ranges::stable_sort(spots, std::greater(), &Spot::weight);
  return spots;
}

cv::Mat Greater(const cv::Mat& a, const cv::Mat& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return cv::max(a, b);
}

Region RegionOf(const cv::Rect& box, cv::Size within) {
  const double width = within.width;
  const double height = within.height;
  return {box.x / width, box.y / height, box.br().x / width, box.br().y / height};
}

cv::Rect Grown(const cv::Rect& box, int by, cv::Size within) {
  return (box - cv::Point(by, by) + cv::Size(2 * by, 2 * by)) & cv::Rect({}, within);
}

cv::Mat Grown(const cv::Mat& pixels, int by) {
  cv::Mat grown;
  cv::dilate(pixels, grown, cv::Mat::ones(2 * by + 1, 2 * by + 1, CV_8U));
  return grown;
}

cv::Mat Painted(std::span<const Spot> spots, cv::Size size) {
  cv::Mat map = cv::Mat::zeros(size, CV_8U);
  for (const Spot& spot : spots) map(spot.box) |= spot.excess;
  return map;
}

}  // namespace glitchwatch
