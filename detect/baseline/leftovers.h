#ifndef GLITCHWATCH_DETECT_BASELINE_LEFTOVERS_H_
#define GLITCHWATCH_DETECT_BASELINE_LEFTOVERS_H_

#include <cmath>
#include <memory>
#include <vector>

#include "detect/baseline/alignment/match.h"
#include "detect/baseline/looseness.h"
#include "detect/baseline/measure/fine_difference.h"
#include "detect/baseline/noise.h"

namespace glitchwatch {

// What is left of a frame's difference once all that is not a fault has been taken out. Each map
// has an excess for each block, or is empty.
struct Leftover {
  cv::Mat if_exact;  // Of a test that plays the same pixels each time.
  cv::Mat if_loose;  // Of one that may be a tick out.
  std::vector<cv::Rect> pinned;
  std::shared_ptr<const Sketch> approved;  // As it was compared: warped, if that helped.
  bool explained = false;                  // The frame differed, and nothing is left of that.

  Noise::Pair PairOf(const Match& match) const {
    return {*match.tonight.sketch, *approved, match.approved_time};
  }
};

// Finds the leftovers of one run's frames, and from them whether its test is exact or loose.
class Leftovers {
 public:
  // `noise` must outlive it.
  explicit Leftovers(const Noise& noise) : noise_(noise), looseness_(noise.loose()) {}

  // Call with each frame that is judged and has an approved frame.
  Leftover Of(const Match& match);

  const Looseness& looseness() const { return looseness_; }

 private:
  struct Warp {
    cv::Mat broad;  // The broad excess that is left. May be empty.
    Timing camera = Timing::kSame;
  };

  bool MayBeOut(const Match& match) const;
  Warp WarpAway(const Match& match, Leftover& left);

  const Noise& noise_;
  FineDifference fine_;
  Looseness looseness_;
  // The last frame that a warp did nothing for: its time, and the weight of its change.
  double in_vain_at_ = -HUGE_VAL;
  double in_vain_weight_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_LEFTOVERS_H_
