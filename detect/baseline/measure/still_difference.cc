#include "detect/baseline/measure/still_difference.h"

#include <algorithm>
#include <cmath>

#include "detect/baseline/measure/sketch.h"
#include "media/mat.h"
#include "opencv2/imgproc.hpp"
#include "detect/baseline/measure/surroundings.h"

namespace glitchwatch {
namespace {

// Rounding, dither and a frame buffer of fewer bits stay below this many levels.
constexpr double kVisibleLevels = 14;
// Other filtering blends the two sides of an edge, which moves a pixel by up to half its contrast.
constexpr double kMostBlending = 0.6;
// Two GPUs disagree on fewer pixels along edges than this share of the picture.
constexpr double kMostStrayShare = 0.003;
// A patch is this many pixels, in a square of kComparedSide, that no moved edge explains.
constexpr int kPatchPixels = 32;
constexpr int kComparedSide = 12;

// Moves the whole of `approved` by a pixel, if that is what happened to `tonight`.
cv::Mat WithShiftOf(const cv::Mat& tonight, const cv::Mat& approved) {
  if (std::min(tonight.cols, tonight.rows) < 3) return approved;
  const cv::Rect inside(1, 1, tonight.cols - 2, tonight.rows - 2);
  cv::Point best;
  double least = cv::norm(tonight(inside), approved(inside), cv::NORM_L1) / 2;
  for (int i = 0; i < 9; ++i) {
    const cv::Point by(i % 3 - 1, i / 3 - 1);
    const double distance = cv::norm(tonight(inside), approved(inside + by), cv::NORM_L1);
    if (distance < least) std::tie(least, best) = std::pair(distance, by);
  }
  if (best == cv::Point()) return approved;
  cv::Mat shifted = tonight.clone();  // Nothing says what the border should show.
  approved(inside + best).copyTo(shifted(inside));
  return shifted;
}

cv::Mat WithGammaOf(const cv::Mat& tonight, const cv::Mat& approved) {
  cv::Mat best = approved;
  double least = 0.7 * cv::norm(tonight, approved, cv::NORM_L1);
  for (const double power : {0.82, 0.86, 0.9, 0.95, 1.05, 1.1, 1.16, 1.22}) {
    cv::Mat table(1, 256, CV_8U);
    for (int i = 0; i < 256; ++i)
      table.data[i] = cv::saturate_cast<uint8_t>(255 * std::pow(i / 255.0, power));
    cv::Mat bent;
    cv::LUT(approved, table, bent);
    const double distance = cv::norm(tonight, bent, cv::NORM_L1);
    if (distance < least) std::tie(least, best) = std::pair(distance, bent);
  }
  return best;
}

// By what share of their contrast edges may differ. It is 0 unless most of them differ a little, as
// they do after compression or other filtering. An edge that differs in full has moved.
double Blending(const cv::Mat& distance, const cv::Mat& contrast) {
  constexpr int kLeastEdge = 24;
  std::vector<float> shares;
  for (size_t i = 0; i < distance.total(); ++i) {
    if (contrast.data[i] < kLeastEdge) continue;
    const float share = static_cast<float>(distance.data[i]) / static_cast<float>(contrast.data[i]);
    shares.push_back(share > 0.75F ? 0 : share);
  }
  if (shares.empty()) return 0;
  const auto typical = shares.begin() + std::ssize(shares) * 3 / 5;
  std::ranges::nth_element(shares, typical);
  return std::min(kMostBlending, 8.0 * *typical);
}

StillDifference CompareWithOne(const cv::Mat& tonight, cv::Mat approved, const cv::Mat& spread) {
  if (cv::norm(tonight, approved, cv::NORM_INF) <= kVisibleLevels) return {};
  approved = WithGammaOf(tonight, WithShiftOf(tonight, approved));
  const Surroundings now(tonight);
  const Surroundings then(approved);
  const cv::Mat distance = Distance(tonight, approved);
  const cv::Mat contrast = cv::max(now.Contrast(), then.Contrast());
  const double blending = Blending(distance, cv::min(now.Contrast(), then.Contrast()));
  const auto beyond = [&spread](const cv::Mat& levels, const cv::Mat& edges, double share) {
    cv::Mat tolerated;
    cv::addWeighted(edges, share, spread, 1.5, kVisibleLevels, tolerated);
    return cv::Mat(levels > tolerated);
  };

  cv::Mat changed = beyond(distance, contrast, blending);
  if (cv::countNonZero(changed) <=
      std::max<double>(kPatchPixels, kMostStrayShare * static_cast<double>(changed.total()))) {
    const cv::Mat unexplained = beyond(cv::max(now.Outside(approved), then.Outside(tonight)),
                                       Grown(contrast, 2), 0.4 * blending);
    cv::Mat counts;
    cv::boxFilter(unexplained / 255, counts, CV_8U, {kComparedSide, kComparedSide}, {-1, -1}, false,
                  cv::BORDER_CONSTANT);
    changed = unexplained & Grown(counts >= kPatchPixels, kComparedSide);
  }
  return {Change::Of(FindSpots(changed, kComparedSide, 1), changed.size()), changed};
}

}  // namespace

StillDifference CompareStills(const Image& tonight, std::span<const Image> approved,
                              std::span<const Region> masks) {
  const auto masked = [masks](const Image& image) {
    cv::Mat pixels = AsMat(image).clone();
    PaintMasks(masks, image.size, pixels);
    return pixels;
  };
  cv::Mat spread = cv::Mat::zeros(tonight.size.height, tonight.size.width, CV_8U);
  for (const Image& other : approved.subspan(1))
    spread =
        cv::max(spread, Grown(Distance(AsMat(other), AsMat(approved[0])), kComparedSide));
  StillDifference least;
  for (const Image& one : approved) {
    StillDifference difference = CompareWithOne(masked(tonight), masked(one), spread);
    if (!difference.change.Any()) return {};
    if (!least.change.Any() || difference.change.weight < least.change.weight)
      least = std::move(difference);
  }
  return least;
}

}  // namespace glitchwatch
