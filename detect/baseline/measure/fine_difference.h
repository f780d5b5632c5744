#ifndef GLITCHWATCH_DETECT_BASELINE_MEASURE_FINE_DIFFERENCE_H_
#define GLITCHWATCH_DETECT_BASELINE_MEASURE_FINE_DIFFERENCE_H_

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "detect/baseline/measure/sketch.h"
#include "detect/baseline/measure/surroundings.h"
#include "detect/baseline/measure/tone_curve.h"

namespace glitchwatch {

// Finds what is too small or too faint for a FrameDifference, pixel by pixel. Where the two runs
// show the very same pixels, that is whatever is clear of their own noise. Elsewhere it is what
// stays wrong in one place on the screen. It looks a few times a second, and at every frame while
// it finds anything.
class FineDifference {
 public:
  // Each map has an excess for each block, or is empty.
  struct Found {
    cv::Mat exact;   // Counts only if the whole test is exact.
    cv::Mat steady;  // It has stood still and been wrong for half a second.
    // In blocks: the parts of `steady` that stayed while the view moved, as a HUD does.
    std::vector<cv::Rect> pinned;
  };

  // `tone` takes the approved run's levels to tonight's.
  Found Add(const Sketch& tonight, const Sketch& approved, const ToneCurve& tone, double time);

 private:
  // One run's frame, as it is compared.
  struct Side {
    explicit Side(const cv::Mat& levels)
        : luma(levels), around(levels), contrast(around.Contrast()) {}

    cv::Mat luma;
    Surroundings around;
    cv::Mat contrast;
  };

  // Nothing unless the two are exact.
  static std::optional<cv::Mat> WrongIfExact(const Side& tonight, const Side& approved);
  // Returns for how long each pixel has been wrong at an edge that stands still. 0 if it is not
  // now.
  cv::Mat FollowStreaks(const Side& tonight, const Side& approved, double seconds);
  std::vector<cv::Rect> Pin(const cv::Mat& steady, const cv::Mat& streaks, bool view_moved);
  bool ViewMoves(const Outline& outline, double time);

  double last_time_ = -1;
  bool found_ = false;
  cv::Mat streaks_;                         // For each pixel, in hundredths of a second,
  cv::Mat tonight_began_, approved_began_;  // and its level in each run when that began.
  std::deque<std::pair<double, Outline>> outlines_;
  cv::Mat pinned_;  // Of blocks.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_MEASURE_FINE_DIFFERENCE_H_
