#include "detect/baseline/measure/fine_difference.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "detect/baseline/measure/frame_difference.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr double kSecondsBetweenLooks = 0.15;
constexpr int kSteadyHundredths = 50;
constexpr int kPinnedHundredths = 150;
constexpr float kMovedView = 0.3F;
constexpr double kLargestPinnedShare = 0.25;

// In levels: the contrast of an edge, and how far a pixel may wander and still stand still.
constexpr int kEdge = 24;
constexpr int kStillLevels = 14;
// Two runs are exact while three quarters of their edges' pixels are within this many levels.
constexpr int kMostExactNoise = 6;
// A codec's worst pixels are about this many times as far out as those.
constexpr int kNoiseTail = 7;
constexpr int kLeastPixels = 6;  // In a spot.

// The level that this share of the pixels is within, of those in `mask`. 0 if there are none.
int Quantile(const cv::Mat& levels, const cv::Mat& mask, double share) {
  std::array<int, 256> counts = {};
  int total = 0;
  for (size_t i = 0; i < levels.total(); i += 3) {
    const int counted = mask.data[i] != 0 ? 1 : 0;
    counts[levels.data[i]] += counted;
    total += counted;
  }
  int level = 0;
  for (int sum = counts[0]; sum < share * total; sum += counts[level]) ++level;
  return level;
}

// Each block that has a pixel of a spot gets the same excess, since a pixel says nothing of degree.
cv::Mat ExcessOfSpots(const cv::Mat& wrong) {
  const std::vector<Spot> spots = FindSpots(wrong, 2, 255.0 * kLeastPixels);
  if (spots.empty()) return {};
  return (BlockMeans(Painted(spots, wrong.size())) > 0) & kUnitExcess;
}

// Flat blocks of another colour, where there is a patch of them.
cv::Mat ShiftedColour(const Sketch& tonight, const Sketch& approved) {
  constexpr int kFlatTexture = 2;
  const cv::Mat distance = Distance(tonight.blocks, approved.blocks);
  const cv::Mat flat = cv::max(tonight.texture, approved.texture) <= kFlatTexture;
  const int noise = Quantile(distance, cv::Mat::ones(distance.size(), CV_8U), 0.5);
  cv::Mat shifted = flat & (distance > 3 + 2 * noise);
  cv::morphologyEx(shifted, shifted, cv::MORPH_OPEN, cv::Mat::ones(4, 4, CV_8U));
  return cv::countNonZero(shifted) == 0 ? cv::Mat() : shifted & kUnitExcess;
}

}  // namespace

std::optional<cv::Mat> FineDifference::WrongIfExact(const Side& tonight, const Side& approved) {
  const cv::Mat distance = Distance(tonight.luma, approved.luma);
  const int noise = Quantile(distance, cv::min(tonight.contrast, approved.contrast) >= kEdge, 0.75);
  if (noise > kMostExactNoise) return std::nullopt;
  const cv::Mat contrast = cv::max(tonight.contrast, approved.contrast);
  return distance > cv::min(contrast / 2, kNoiseTail * noise) + (8 + 2 * noise);
}

cv::Mat FineDifference::FollowStreaks(const Side& tonight, const Side& approved, double seconds) {
  if (streaks_.empty()) {
    streaks_ = cv::Mat::zeros(tonight.luma.size(), CV_8U);
    tonight_began_ = tonight.luma.clone();
    approved_began_ = approved.luma.clone();
  }
  // An edge that the other run lacks, even a pixel away, and that is as it was.
  const auto own_edge = [](const Side& side, const Side& other, const cv::Mat& began) -> cv::Mat {
    return (side.contrast >= kEdge) & (Distance(side.luma, began) <= kStillLevels) &
           (other.around.Outside(side.luma) > side.contrast / 4 + kStillLevels);
  };
  cv::Mat goes_on =
      own_edge(tonight, approved, tonight_began_) | own_edge(approved, tonight, approved_began_);
  // A picture that is shifted by a pixel leaves a black line along its side.
  cv::rectangle(goes_on, cv::Rect({}, goes_on.size()), 0, 3);
  const int step = std::max(1, cvRound(100 * std::min(seconds, 2 * kSecondsBetweenLooks)));
  const cv::Mat longer = streaks_ + step;
  streaks_ -= 2 * step;
  longer.copyTo(streaks_, goes_on);
  const cv::Mat begins = streaks_ == 0;
  tonight.luma.copyTo(tonight_began_, begins);
  approved.luma.copyTo(approved_began_, begins);
  return streaks_ & goes_on;
}

bool FineDifference::ViewMoves(const Outline& outline, double time) {
  outlines_.emplace_back(time, outline);
  while (outlines_.front().first < time - kPinnedHundredths / 100.0) outlines_.pop_front();
  return outline.DistanceTo(outlines_.front().second) > kMovedView;
}

std::vector<cv::Rect> FineDifference::Pin(const cv::Mat& steady, const cv::Mat& streaks,
                                          bool view_moved) {
  const cv::Mat before = std::exchange(pinned_, {});
  if (steady.empty()) return {};
  pinned_ = cv::Mat::zeros(steady.size(), CV_8U);
  std::vector<cv::Rect> boxes;
  for (const Spot& spot : FindSpots(Grown(steady, 1), 2, 1)) {
    const cv::Mat own = streaks({spot.box.tl() * kBlockSide, spot.box.br() * kBlockSide});
    const bool held = view_moved && 2 * cv::countNonZero(own >= kPinnedHundredths) >
                                        cv::countNonZero(own >= kSteadyHundredths);
    const bool was_pinned = !before.empty() && cv::countNonZero(before(spot.box)) > 0;
    if ((held || was_pinned) &&
        spot.box.area() <= kLargestPinnedShare * static_cast<double>(steady.total())) {
      boxes.push_back(spot.box);
      pinned_(spot.box) = 1;
    }
  }
  return boxes;
}

FineDifference::Found FineDifference::Add(const Sketch& tonight, const Sketch& approved,
                                          const ToneCurve& tone, double time) {
  if (!found_ && std::abs(time - last_time_) < kSecondsBetweenLooks) return {};
  const bool same_tone = std::abs(tone.ChangeAt(100)) < 2 && std::abs(tone.lift) < 2;
  const Side now(tonight.luma);
  const Side then(same_tone ? approved.luma : tone.Apply(approved.luma));
  Found found;
  if (const std::optional<cv::Mat> wrong = same_tone ? WrongIfExact(now, then) : std::nullopt)
    found.exact = Greater(ExcessOfSpots(*wrong), ShiftedColour(tonight, approved));
  const cv::Mat streaks = FollowStreaks(now, then, time - std::exchange(last_time_, time));
  found.steady = ExcessOfSpots(streaks >= kSteadyHundredths);
  found.pinned = Pin(found.steady, streaks, ViewMoves(tonight.outline, time));
  found_ = !found.exact.empty() || !found.steady.empty();
  return found;
}

}  // namespace glitchwatch
