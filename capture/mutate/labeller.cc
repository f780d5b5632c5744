#include "capture/mutate/labeller.h"

#include <algorithm>
#include <utility>

#include "detect/baseline/measure/surroundings.h"
#include "detect/baseline/measure/warp.h"

namespace glitchwatch {
namespace {

// As in the benchmark: the levels by which a pixel must differ, and the share that must.
constexpr int kChangedLevels = 16;
constexpr double kLeastChangedShare = 0.002;
// A control may differ in this share of the picture, as flames and sparks do.
constexpr double kMostNoiseShare = 0.01;
constexpr int kNoiseReach = 6;
// So many exact controls in a row show that a run is exact: at first, and after one that was not.
constexpr int kControlsToBeExact = 3;
constexpr int kControlsToBeExactAgain = 20;
// Of the greatest noise so far, at each control.
constexpr double kNoiseRemembered = 0.9;

double ShareSet(const cv::Mat& mask) {
  return cv::countNonZero(mask) / static_cast<double>(mask.total());
}

Sketch SketchOf(const Image& picture) { return Sketch::Of(picture, SketchSize(picture.size), {}); }

}  // namespace

Labeller::Labeller() : controls_wanted_(kControlsToBeExact) {}

void Labeller::MoveTo(const Image& clean) {
  before_ = std::exchange(clean_, SketchOf(clean));
  if (before_.rgb.size() == clean_.rgb.size()) return;
  before_ = clean_;
  noise_ = cv::Mat();
}

bool Labeller::IsExact() const { return controls_wanted_ <= 0; }

cv::Mat Labeller::ChangedExactly(const Sketch& other) const {
  return Distance(other.rgb, clean_.rgb) > kChangedLevels;
}

cv::Mat Labeller::ChangedLoosely(const Sketch& other) const {
  cv::Mat changed = ChangedExactly(other);
  const Warped warped = WarpOnto(other, clean_, &before_);
  const Surroundings around(other.rgb);
  for (size_t i = 0; i < warped.sketches.size(); ++i) {
    const cv::Mat& rgb = warped.sketches[i].rgb;
    // Both ways, for a blur has no colour that the sharp picture lacks.
    changed &= cv::max(Surroundings(rgb).Outside(other.rgb), around.Outside(rgb)) > kChangedLevels;
    if (i > 0) continue;
    cv::Mat unknown;
    cv::resize(warped.unknown[i], unknown, changed.size(), 0, 0, cv::INTER_NEAREST);
    changed &= ~unknown;
  }
  cv::morphologyEx(changed, changed, cv::MORPH_OPEN, cv::Mat::ones(2, 2, CV_8U));
  return changed;
}

Repeat Labeller::Check(const Image& control) {
  const Sketch sketch = SketchOf(control);
  const cv::Mat differing = ChangedExactly(sketch);
  const double apart = ShareSet(differing);
  const double moved = ShareSet(ChangedExactly(before_));
  // Where little moves, a game that runs on differs as little as one that is held.
  const bool exact =
      apart < kMostNoiseShare && apart <= std::max(moved / 4, kLeastChangedShare / 4);
  const bool was_misled = IsExact() && !exact;
  if (!exact) controls_wanted_ = kControlsToBeExactAgain;
  if (exact && moved > kLeastChangedShare) --controls_wanted_;
  const cv::Mat noise = IsExact() ? differing : ChangedLoosely(sketch);
  const double noisy = ShareSet(noise);
  noise_ = Grown(noise, kNoiseReach);
  trusted_ = noisy < kMostNoiseShare;
  noise_share_ = std::max(kNoiseRemembered * noise_share_, std::min(noisy, kMostNoiseShare));
  if (!exact) return trusted_ && !was_misled ? Repeat::kLoose : Repeat::kLost;
  return moved > kLeastChangedShare ? Repeat::kExact : Repeat::kStill;
}

Damage Labeller::Label(const Image& faulty) const {
  const Sketch sketch = SketchOf(faulty);
  cv::Mat changed = IsExact() ? ChangedExactly(sketch) : ChangedLoosely(sketch);
  const cv::Mat sure = noise_.empty() ? changed : changed & ~noise_;
  const Size size = sketch.picture->size;
  const cv::Rect whole(0, 0, size.width, size.height);
  return {changed(whole), ShareSet(changed), RegionOf(cv::boundingRect(sure(whole)), whole.size()),
          ShareSet(sure) > kLeastChangedShare + 2 * noise_share_};
}

}  // namespace glitchwatch
