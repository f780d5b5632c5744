#ifndef GLITCHWATCH_CAPTURE_EXPLORE_TRAIL_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_TRAIL_H_

#include <vector>

#include "capture/explore/controls.h"

namespace glitchwatch {

// The steps of one run, from the end of the script.
struct Trail {
  std::vector<Step> steps;
  std::vector<int> places;  // Where each began, and perhaps where the last ended.
  std::vector<bool> idle;   // For each but perhaps the last: nothing was seen to move.
  int64_t first_frame = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_TRAIL_H_
