#include "detect/baseline/measure/frame_difference.h"

#include <algorithm>
#include <array>

#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

// A block may differ by `levels`, and by a share of its contrast: `times` the share by which the
// pair's typical block does, within `least` and `most`.
struct Tolerance {
  double levels;
  double flat_contrast;  // What a flat block is taken to have.
  double times;
  double least;
  double most;
};
constexpr Tolerance kColourTolerance = {8, 20, 5, 0.12, 0.45};
constexpr Tolerance kDetailTolerance = {6, 6, 6, 0.3, 2.5};

// Compression leaves more of a picture's texture than this, so a blur past it is not noise.
constexpr double kLeastSharpness = 0.55;
constexpr int kCodecTexture = 2;  // What compression may add to a flat block, or take from one.

// The sum over a region that makes it a change.
constexpr double kLeastExcess = 5 * kUnitExcess;

cv::Mat Tolerated(const cv::Mat& distance, const cv::Mat& contrast, const Tolerance& tolerance) {
  // Noise shows most where contrast is high, so those blocks count most towards the median.
  constexpr int kSteps = 200;
  std::array<int, kSteps + 1> weights = {};
  const auto flat = static_cast<int>(tolerance.flat_contrast);
  int half = 0;
  for (size_t i = 0; i < distance.total(); i += 3) {
    const int weight = contrast.data[i] - flat;
    if (weight <= 0) continue;
    weights[std::min(kSteps, kSteps * distance.data[i] / (contrast.data[i] + flat))] += weight;
    half += weight;
  }
  int median = 0;
  for (half /= 2; half > weights[median]; ++median) half -= weights[median];
  const double share =
      std::clamp(tolerance.times * median / kSteps, tolerance.least, tolerance.most);
  cv::Mat tolerated;
  contrast.convertTo(tolerated, CV_8U, share, tolerance.levels + share * tolerance.flat_contrast);
  return tolerated;
}

cv::Mat ColourContrast(const Sketch& sketch) {
  cv::Mat range;
  cv::morphologyEx(sketch.blocks, range, cv::MORPH_GRADIENT, cv::Mat());
  return GreatestChannel(range);
}

// A display bends each channel, and an encoder bends luma alone. Either will do.
cv::Mat ColourDistance(const Sketch& tonight, const Sketch& approved, const ToneCurve& tone) {
  std::array<int, 256> changes = {};
  for (int level = 0; level < 256; ++level) changes[level] = cvRound(tone.ChangeAt(level));
  if (changes == std::array<int, 256>()) return Distance(tonight.blocks, approved.blocks);
  cv::Mat distance(tonight.blocks.size(), CV_8U);
  const uint8_t* now = tonight.blocks.data;
  const uint8_t* then = approved.blocks.data;
  for (uint8_t& block : std::span(distance.data, distance.total())) {
    const int of_luma = changes[(77 * then[0] + 150 * then[1] + 29 * then[2]) >> 8];
    int by_channel = 0;
    int by_luma = 0;
    for (int i = 0; i < 3; ++i, ++now, ++then) {
      by_channel = std::max(by_channel, std::abs(*now - *then - changes[*then]));
      by_luma = std::max(by_luma, std::abs(*now - std::clamp(*then + of_luma, 0, 255)));
    }
    block = static_cast<uint8_t>(std::min(by_channel, by_luma));
  }
  return distance;
}

// The mean difference of a block's pixels, less that of their means, which colour accounts for.
cv::Mat DetailDistance(const Sketch& tonight, const Sketch& approved) {
  const cv::Mat lighter = BlockMeans(tonight.luma - approved.luma);
  const cv::Mat darker = BlockMeans(approved.luma - tonight.luma);
  return 2 * cv::Mat(cv::min(lighter, darker));
}

// A picture that is shifted by a pixel leaves a black line along its side.
void AllowForBorder(const Sketch& tonight, const Sketch& approved, cv::Mat& tolerated) {
  const auto allow = [&](int y, int x) {
    const uint8_t* now = tonight.blocks.ptr(y, x);
    const uint8_t* then = approved.blocks.ptr(y, x);
    const int brightest = std::max({now[0], now[1], now[2], then[0], then[1], then[2]});
    auto& levels = tolerated.at<uint8_t>(y, x);
    levels = cv::saturate_cast<uint8_t>(levels + brightest / kBlockSide);
  };
  for (int x = 0; x < tolerated.cols; ++x) {
    for (const int y : {0, tolerated.rows - 1}) allow(y, x);
  }
  for (int y = 0; y < tolerated.rows; ++y) {
    for (const int x : {0, tolerated.cols - 1}) allow(y, x);
  }
}

// Only its blocks and their texture.
Sketch Broadened(const Sketch& sketch) {
  Sketch broad;
  cv::blur(sketch.blocks, broad.blocks, {3, 3});
  cv::blur(sketch.texture, broad.texture, {3, 3});
  return broad;
}

// `over` is how far each block is past what is tolerated.
cv::Mat ExcessOf(const cv::Mat& over, const cv::Mat& tolerated) {
  cv::Mat excess;
  cv::divide(over, tolerated, excess, kUnitExcess);
  return cv::min(excess, kMostExcess);
}

}  // namespace

cv::Mat BroadExcess(const Sketch& tonight, const Sketch& approved, const ToneCurve& tone) {
  const Sketch now = Broadened(tonight);
  const Sketch then = Broadened(approved);
  const cv::Mat contrast = cv::max(ColourContrast(now), ColourContrast(then));
  const cv::Mat tolerated = kColourTolerance.levels + kColourTolerance.most * contrast;
  const cv::Mat most_texture = now.texture / kLeastSharpness + kCodecTexture;
  return cv::max(ExcessOf(ColourDistance(now, then, tone) - tolerated, tolerated),
                 ExcessOf(then.texture - most_texture, most_texture));
}

FrameDifference::FrameDifference(const Sketch& tonight, const Sketch& approved,
                                 const ToneCurve& tone) {
  const cv::Mat colour = ColourDistance(tonight, approved, tone);
  const cv::Mat detail = DetailDistance(tonight, approved);
  tolerated_ = Tolerated(colour, cv::min(ColourContrast(tonight), ColourContrast(approved)),
                         kColourTolerance);
  AllowForBorder(tonight, approved, tolerated_);
  over_ = colour - tolerated_;
  Tolerance of_detail = kDetailTolerance;
  if (cv::sum(tonight.texture)[0] < kLeastSharpness * cv::sum(approved.texture)[0])
    of_detail.most = of_detail.least;
  const cv::Mat for_detail =
      Tolerated(detail, cv::max(tonight.texture, approved.texture), of_detail);
  const cv::Mat detail_over = detail - for_detail;
  const cv::Mat worse = detail_over > over_;
  for_detail.copyTo(tolerated_, worse);
  detail_over.copyTo(over_, worse);
}

cv::Mat FrameDifference::Excess(const cv::Mat& allowance) const {
  return ExcessOf(allowance.empty() ? over_ : cv::Mat(over_ - allowance), tolerated_);
}

std::vector<Spot> SpotsIn(const cv::Mat& excess) { return FindSpots(excess, 1, kLeastExcess); }

Change ChangeIn(const cv::Mat& excess) { return Change::Of(SpotsIn(excess), excess.size()); }

}  // namespace glitchwatch
