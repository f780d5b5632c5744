#include "detect/baseline/leftovers.h"

#include <algorithm>

#include "detect/baseline/measure/frame_difference.h"
#include "detect/baseline/measure/surroundings.h"
#include "detect/baseline/measure/warp.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

// A warp is in vain if it takes less than this of the difference away.
constexpr double kLeastGain = 0.2;

cv::Mat OutsideSurroundings(const Sketch& tonight, const Sketch& approved) {
  return cv::max(Surroundings(tonight.luma).Outside(approved.luma),
                 Surroundings(approved.luma).Outside(tonight.luma));
}

// Leaves that sway change a block's pixels. They leave its colour and its sharpness, and each pixel
// is much like one beside it in the other picture.
cv::Mat Unexplained(const Sketch& tonight, const Sketch& approved) {
  constexpr int kColourLevels = 10;
  constexpr int kPixelLevels = 4;
  const cv::Mat contrast = cv::min(tonight.texture, approved.texture) / 2;
  return (approved.texture > 2 * tonight.texture + 1) |
         (BlockMeans(OutsideSurroundings(tonight, approved)) > contrast / 2 + kPixelLevels) |
         (Distance(tonight.blocks, approved.blocks) > contrast + kColourLevels);
}

// An edge that the warp has not quite met leaves a line one block wide.
cv::Mat WithoutLines(const cv::Mat& excess) {
  cv::Mat solid;
  cv::erode(excess > 0, solid, cv::Mat::ones(2, 2, CV_8U), {0, 0});
  cv::dilate(solid, solid, cv::Mat::ones(2, 2, CV_8U), {1, 1});
  return excess & solid;
}

// When much of the picture moves too fast to follow, as a door does that slides past the camera,
// the two warped frames disagree. Then a block that is no further from them than that proves
// nothing.
cv::Mat Unfollowed(const Sketch& tonight, const Sketch& first, const Sketch& second) {
  constexpr int kFollowedLevels = 24;
  const cv::Mat apart = Distance(first.blocks, second.blocks);
  if (4 * cv::countNonZero(apart > kFollowedLevels) < apart.size().area())
    return cv::Mat::zeros(apart.size(), CV_8U);
  return cv::min(Distance(tonight.blocks, first.blocks), Distance(tonight.blocks, second.blocks)) <
         Grown(apart, 1);
}

// Whether the frame falls between two approved ones, by what moves in it, however little that is.
// It differs from both of them, where they differ from each other, and in nothing but position.
bool IsBetweenFrames(const Match& match, const cv::Mat& unexplained) {
  if (3 * cv::sum(unexplained)[0] > cv::sum(match.excess)[0]) return false;
  const cv::Mat differs = match.excess > 0;
  const int differing = cv::countNonZero(differs);
  const auto differing_near = [&](const cv::Mat& excess) {
    return cv::countNonZero(differs & Grown(excess > 0, 1));
  };
  const cv::Mat moves = FrameDifference(*match.beside, *match.approved, {}).Excess();
  const auto apart = [changing = cv::Mat(differs | moves)](const Sketch& a, const Sketch& b) {
    return cv::mean(BlockMeans(Distance(a.luma, b.luma)), changing)[0];
  };
  // Another texture on what moves brings the frame no nearer to the next one.
  const Sketch& tonight = *match.tonight.sketch;
  if (apart(tonight, *match.beside) >
      std::max(0.95 * apart(*match.approved, *match.beside), 1.1 * apart(tonight, *match.approved)))
    return false;
  return 4 * differing_near(moves) >= 3 * differing && 3 * differing >= cv::countNonZero(moves) &&
         2 * differing_near(FrameDifference(tonight, *match.beside, match.tone).Excess()) >
             differing;
}

}  // namespace

// A fault that lasts in a frame that is in its place would otherwise cost a warp each time.
bool Leftovers::MayBeOut(const Match& match) const {
  constexpr double kSecondsBetweenTries = 0.4;
  return match.change.Any() && match.kind != Match::Kind::kStalled &&
         (match.kind != Match::Kind::kWrong ||
          match.tonight.time - in_vain_at_ > kSecondsBetweenTries ||
          match.change.weight > (1 + kLeastGain) * in_vain_weight_);
}

Leftovers::Warp Leftovers::WarpAway(const Match& match, Leftover& left) {
  const Sketch& tonight = *match.tonight.sketch;
  Warped warped = WarpOnto(tonight, *match.approved, match.beside.get());
  cv::Mat least = match.excess.clone();
  cv::Mat broad;
  for (size_t i = 0; i < warped.sketches.size(); ++i) {
    const cv::Mat own = BroadExcess(tonight, warped.sketches[i], match.tone) & ~warped.unknown[i];
    broad = i == 0 ? own : cv::min(broad, own);
    least = cv::min(least, FrameDifference(tonight, warped.sketches[i], match.tone).Excess() &
                               ~warped.unknown[i]);
    // Two frames between them would explain a tear, so only the first speaks for an exact test.
    if (i > 0) continue;
    const double share_left = ChangeIn(least).weight / match.change.weight;
    const bool in_vain = warped.camera == Timing::kSame && share_left > 1 - kLeastGain;
    in_vain_at_ = in_vain ? match.tonight.time : -HUGE_VAL;
    in_vain_weight_ = match.change.weight;
    if (warped.camera == Timing::kOut && match.Differs()) left.if_exact = WithoutLines(least);
  }
  left.if_loose = least;
  if (warped.sketches.size() == 2) {
    const cv::Mat unsure = Unfollowed(tonight, warped.sketches[0], warped.sketches[1]);
    left.if_loose.setTo(0, unsure);
    broad.setTo(0, unsure);
  }
  if (warped.camera != Timing::kSame)
    left.approved = std::make_shared<Sketch>(std::move(warped.sketches.front()));
  return {broad, warped.camera};
}

Leftover Leftovers::Of(const Match& match) {
  Leftover left = {.if_exact = match.Differs() ? match.excess : cv::Mat(),
                   .if_loose = match.excess,
                   .approved = match.approved};
  const bool may_be_out = MayBeOut(match);
  auto [broad, timing] = may_be_out ? WarpAway(match, left) : Warp();
  if (!left.if_loose.empty())
    left.if_loose = left.if_loose & Unexplained(*match.tonight.sketch, *left.approved);
  if (may_be_out && timing == Timing::kSame && match.beside != nullptr &&
      !looseness_.IsSurelyLoose() &&
      IsBetweenFrames(match, WithoutLines(Greater(left.if_loose, broad)))) {
    timing = Timing::kOut;
  }
  // A part of a torn frame is out in a test of either kind.
  looseness_.Add(match, match.torn && timing == Timing::kOut ? Timing::kSame : timing);
  FineDifference::Found fine =
      fine_.Add(*match.tonight.sketch, *match.approved, match.tone, match.tonight.time);
  // A level horizon stands still too, and is in its place once the camera is.
  if (!fine.steady.empty() && left.approved != match.approved)
    fine.steady &= BlockMeans(OutsideSurroundings(*match.tonight.sketch, *left.approved)) > 1;
  left.pinned = std::move(fine.pinned);

  const Noise::Pair pair = left.PairOf(match);
  // With the blocks around it, the smallest of these is great enough to count.
  const auto enlarged = [&](const cv::Mat& map) {
    return map.empty() ? map : Grown(noise_.Without(pair, map), 1);
  };
  const cv::Mat steady = enlarged(fine.steady);
  if (!looseness_.IsSurelyLoose()) {
    const cv::Mat exact =
        match.kind == Match::Kind::kSame && match.exact ? enlarged(fine.exact) : cv::Mat();
    left.if_exact = Greater(noise_.Without(pair, left.if_exact), Greater(exact, steady));
  }
  if (!left.if_loose.empty()) left.if_loose = WithoutLines(noise_.Without(pair, left.if_loose));
  left.if_loose = Greater(left.if_loose, steady);
  left.explained =
      match.Differs() && SpotsIn(looseness_.IsLoose() ? left.if_loose : left.if_exact).empty();
  if (!broad.empty())
    left.if_loose = Greater(left.if_loose, WithoutLines(noise_.Without(pair, broad)));
  return left;
}

}  // namespace glitchwatch
