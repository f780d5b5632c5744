#include "detect/baseline/measure/still_difference.h"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "detect/baseline/measure/change.h"
#include "detect/baseline/measure/sketch.h"
#include "detect/baseline/measure/surroundings.h"
#include "opencv2/imgproc.hpp"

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
  // A flat colour that has shifted fits some gamma too.
  constexpr int kBands = 16;
  std::bitset<kBands> shown;
  for (const uint8_t level : cv::Mat_<uint8_t>(approved.reshape(1))) shown.set(level / kBands);
  if (shown.reset(0).reset(kBands - 1).count() < 4) return approved;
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

// Where every other pixel is the same, nothing but the game can have changed these: a stroke that
// no edge explains, a knot of pixels such as a digit, or a flat patch of another colour. Two GPUs
// disagree in lines along edges.
cv::Mat ChangedIfExact(const cv::Mat& distance, const cv::Mat& strokes, const cv::Mat& contrast) {
  constexpr int kRoundingLevels = 2;
  constexpr int kSpotPixels = 6;
  constexpr int kLargestKnot = 32;
  cv::Mat shifted = (contrast <= kRoundingLevels) & (distance > kRoundingLevels);
  cv::morphologyEx(shifted, shifted, cv::MORPH_OPEN, cv::Mat::ones(5, 5, CV_8U));
  cv::Mat changed = Painted(FindSpots(strokes | shifted, 2, 255.0 * kSpotPixels), distance.size());
  for (const Spot& spot : FindSpots(distance > 3 * kVisibleLevels, 3, 255.0 * kSpotPixels)) {
    if (std::max(spot.box.width, spot.box.height) <= kLargestKnot &&
        std::min(spot.box.width, spot.box.height) > 1 && 5 * spot.area > spot.box.area())
      changed(spot.box) |= spot.excess;
  }
  const cv::Mat near = Grown(changed, kComparedSide);
  const int differing = cv::countNonZero(distance);
  const bool exact = differing - cv::countNonZero(distance & near) < kSpotPixels &&
                     differing < 0.99 * static_cast<double>(distance.total());
  return exact ? near & (distance > kRoundingLevels) : cv::Mat::zeros(distance.size(), CV_8U);
}

// `varying` is 255 where the picture is within what the approved ones show among themselves.
cv::Mat ChangedPixels(const cv::Mat& tonight, const cv::Mat& as_approved, const cv::Mat& varying) {
  if (cv::norm(tonight, as_approved, cv::NORM_INF) <= 2) return {};
  cv::Mat approved = WithGammaOf(tonight, WithShiftOf(tonight, as_approved)).clone();
  tonight.copyTo(approved, varying);
  const Surroundings now(tonight);
  const Surroundings then(approved);
  const cv::Mat distance = Distance(tonight, approved);
  const cv::Mat contrast = cv::max(now.Contrast(), then.Contrast());
  const cv::Mat outside = cv::max(now.Outside(approved), then.Outside(tonight));
  const cv::Mat shared_contrast = cv::min(now.Contrast(), then.Contrast());
  const double blending = Blending(distance, shared_contrast);

  cv::Mat changed = distance > contrast * blending + kVisibleLevels;
  if (cv::countNonZero(changed) >
      std::max<double>(kPatchPixels, kMostStrayShare * static_cast<double>(changed.total())))
    return changed;
  const cv::Mat unexplained = outside > Grown(contrast, 2) * (0.4 * blending) + kVisibleLevels;
  cv::Mat counts;
  cv::boxFilter(unexplained / 255, counts, CV_8U, {kComparedSide, kComparedSide}, {-1, -1}, false,
                cv::BORDER_CONSTANT);
  return (unexplained & Grown(counts >= kPatchPixels, kComparedSide)) |
         ChangedIfExact(distance, outside > shared_contrast + kVisibleLevels, contrast);
}

cv::Mat WithinWhatVaries(const cv::Mat& tonight, std::span<const cv::Mat> approved) {
  cv::Mat within = cv::Mat::zeros(tonight.size(), CV_8U);
  for (const cv::Mat& other : approved.subspan(1)) {
    const cv::Mat differs = Distance(other, approved[0]) > 0;
    cv::Mat high = cv::Mat::zeros(tonight.size(), CV_8UC3);
    cv::Mat inverted_low = high.clone();
    cv::Mat(cv::max(other, approved[0])).copyTo(high, differs);
    cv::Mat(~cv::Mat(cv::min(other, approved[0]))).copyTo(inverted_low, differs);
    const cv::Mat beyond = cv::max(cv::Mat(tonight - Grown(high, kComparedSide)),
                                   cv::Mat(~Grown(inverted_low, kComparedSide) - tonight));
    within |= GreatestChannel(beyond) <= kVisibleLevels;
  }
  return within;
}

}  // namespace

StillDifference CompareStills(const cv::Mat& tonight, std::span<const cv::Mat> approved,
                              const Masks& masks) {
  const auto masked = [masks](const cv::Mat& picture) {
    cv::Mat pixels = picture.clone();
    PaintMasks(masks, {picture.cols, picture.rows}, pixels);
    return pixels;
  };
  const auto weight = [&tonight](const StillDifference& of) {
    return Change::Of(of.spots, tonight.size()).weight;
  };
  const cv::Mat varying = WithinWhatVaries(tonight, approved);
  StillDifference least;
  for (const cv::Mat& one : approved) {
    StillDifference difference = {
        FindSpots(ChangedPixels(masked(tonight), masked(one), varying), kComparedSide, 1), one};
    if (difference.spots.empty()) return {};
    if (least.spots.empty() || weight(difference) < weight(least)) least = std::move(difference);
  }
  return least;
}

}  // namespace glitchwatch
