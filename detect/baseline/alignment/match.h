#ifndef GLITCHWATCH_DETECT_BASELINE_ALIGNMENT_MATCH_H_
#define GLITCHWATCH_DETECT_BASELINE_ALIGNMENT_MATCH_H_

#include <memory>

#include "detect/baseline/alignment/aligner.h"
#include "detect/baseline/measure/change.h"
#include "detect/baseline/measure/tone_curve.h"

namespace glitchwatch {

// What one of tonight's frames is, beside an approved run.
struct Match {
  // From best to worst.
  enum class Kind : uint8_t {
    kSame,
    kUnpaired,  // The approved run lacks this very moment: it lost the frame, or has fewer.
    kNear,      // It differs, though by no more than the picture moves from frame to frame.
    kWrong,
    kStalled,  // It is a picture that the approved run has moved on from.
    kOutside,  // It is from before the approved run's start, or after its end.
  };

  Kind kind = Kind::kSame;
  TimedSketch tonight;
  int64_t approved_frame = 0;
  std::shared_ptr<const Sketch> approved;
  // If they differ: the approved frame of another moment that is most like it. May be null.
  std::shared_ptr<const Sketch> beside;
  double approved_time = 0;
  ToneCurve tone;  // Takes the approved run's levels to tonight's.
  Change change;
  cv::Mat excess;             // Of each block, if there is a change.
  double seconds = 0;         // Since tonight's frame before.
  double slip = 0;            // How much more time than that has passed in the approved run.
  bool exact = false;         // Lately, every frame has had its twin.
  bool out_of_phase = false;  // Lately, frames have fallen between the approved run's.
  bool lost = false;          // The view moves, and not as the approved run's does.
  bool still = false;         // The view as a whole does not move in the second to come,
  bool calm = false;          // or has not since the frame before.
  bool torn = false;
  bool relocated = false;
  bool resting = false;  // It is stalled where the approved run stood still too.

  bool Differs() const { return kind >= Kind::kNear && kind != Kind::kOutside; }
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_ALIGNMENT_MATCH_H_
