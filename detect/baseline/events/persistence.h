#ifndef GLITCHWATCH_DETECT_BASELINE_EVENTS_PERSISTENCE_H_
#define GLITCHWATCH_DETECT_BASELINE_EVENTS_PERSISTENCE_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "detect/baseline/measure/spots.h"

namespace glitchwatch {

// Gathers, block by block, the evidence that a difference lasts. It follows a difference that moves
// by a few blocks from one frame to the next.
class Persistence {
 public:
  struct Lasting {
    cv::Mat excess;  // Of the spots that have lasted. Empty if none has.
    cv::Mat since;   // For each block, the frame at which its evidence began, as a float.
    cv::Mat nearly;  // Above 0 in the blocks that have half of the evidence. May be empty.
  };

  // Evidence falls to `fading` of itself with each frame in which a block is right.
  explicit Persistence(double fading) : fading_(fading) {}

  // `excess` may be empty. A block has lasted once its evidence sums to 1.
  Lasting Add(const cv::Mat& excess, absl::FunctionRef<double(const Spot&)> evidence_of,
              int64_t frame);

 private:
  const double fading_;
  cv::Mat evidence_;  // Empty while there is none.
  cv::Mat since_;
  cv::Mat wrong_before_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_EVENTS_PERSISTENCE_H_
