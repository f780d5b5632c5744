#include "detect/baseline/leftovers.h"

#include <algorithm>

#include "detect/baseline/measure/frame_difference.h"
#include "detect/baseline/measure/warp.h"
#include "opencv2/imgproc.hpp"
#include "detect/baseline/measure/surroundings.h"

namespace glitchwatch {
namespace {

// A warp explains a frame if it leaves no more than this of the difference.
constexpr double kMostLeft = 0.2;
// A test is loose once its view has been out in so many frames, and not in one short stumble.
constexpr int kFramesOut = 4;
constexpr double kStumbleSeconds = 0.5;
// Or once things in it have been out for so long, and for such a share of the time.
constexpr double kLeastExplainedSeconds = 1.5;
constexpr double kLeastExplainedShare = 0.3;

// Leaves that sway change a block's pixels. They leave its colour, and each pixel is much like one beside it in the other picture.
cv::Mat Unexplained(const Sketch& tonight, const Sketch& approved) {
  constexpr int kColourLevels = 10;
  constexpr int kPixelLevels = 4;
  const cv::Mat outside = cv::max(Surroundings(tonight.luma).Outside(approved.luma),
                                  Surroundings(approved.luma).Outside(tonight.luma));
  const cv::Mat contrast = cv::min(tonight.texture, approved.texture) / 2;
  return (BlockMeans(outside) > contrast / 2 + kPixelLevels) |
         (Distance(tonight.blocks, approved.blocks) > contrast + kColourLevels);
}

// An edge that the warp has not quite met leaves a line one block wide.
cv::Mat WithoutLines(const cv::Mat& excess) {
  cv::Mat solid;
  cv::erode(excess > 0, solid, cv::Mat::ones(2, 2, CV_8U), {0, 0});
  cv::dilate(solid, solid, cv::Mat::ones(2, 2, CV_8U), {1, 1});
  return excess & solid;
}

}  // namespace

void Leftovers::NoteExplained(const Match& match, bool view_is_out) {
  // A run that has lost a frame lacks the twin of another, and is no less exact for that.
  if (match.kind == Match::Kind::kUnpaired && !match.out_of_phase) return;
  explained_seconds_ += match.seconds;
  if (view_is_out && frames_out_++ == 0) first_out_ = match.tonight.time;
  loose_ |= (frames_out_ >= kFramesOut && view_is_out && match.tonight.time - first_out_ > kStumbleSeconds) ||
            explained_seconds_ > std::max(kLeastExplainedSeconds, kLeastExplainedShare * seconds_);
}

void Leftovers::WarpAway(const Match& match, Leftover& left) {
  const Sketch& tonight = *match.tonight.sketch;
  Warped warped = WarpOnto(tonight, *match.approved, match.beside.get());
  cv::Mat least = match.excess;
  for (size_t i = 0; i < warped.sketches.size(); ++i) {
    cv::Mat excess = FrameDifference(tonight, warped.sketches[i], match.tone).Excess() & ~warped.unknown[i];
    cv::min(excess, least, excess);
    least = excess;
    // Two frames between them would explain a tear, so only the first may show that a test is loose.
    if (i > 0 || (!warped.view_is_out && ChangeIn(least).weight > kMostLeft * match.change.weight)) continue;
    NoteExplained(match, warped.view_is_out);
    if (warped.view_is_out && match.Differs()) left.if_exact = WithoutLines(least);
  }
  left.if_loose = least & Unexplained(tonight, warped.sketches.empty() ? *match.approved : warped.sketches.front());
  if (warped.view_is_out) left.approved = std::make_shared<Sketch>(std::move(warped.sketches.front()));
}

Leftover Leftovers::Of(const Match& match) {
  seconds_ += match.seconds;
  Leftover left = {.if_exact = match.Differs() ? match.excess : cv::Mat(),
                   .if_loose = match.excess,
                   .approved = match.approved};
  if (match.change.Any() && match.kind != Match::Kind::kStalled) WarpAway(match, left);
  FineDifference::Found fine = fine_.Add(*match.tonight.sketch, *match.approved, match.tone, match.tonight.time);
  left.pinned = std::move(fine.pinned);

  const Noise::Pair pair = left.PairOf(match);
  const cv::Mat steady = noise_.Without(pair, fine.steady);
  if (!loose_) {
    const cv::Mat exact = match.kind == Match::Kind::kSame && match.exact ? fine.exact : cv::Mat();
    left.if_exact = Greater(noise_.Without(pair, Greater(left.if_exact, exact)), steady);
  }
  if (!left.if_loose.empty()) left.if_loose = WithoutLines(noise_.Without(pair, left.if_loose));
  left.if_loose = Greater(left.if_loose, steady);
  left.explained = match.Differs() && SpotsIn(loose_ ? left.if_loose : left.if_exact).empty();
  return left;
}

}  // namespace glitchwatch
