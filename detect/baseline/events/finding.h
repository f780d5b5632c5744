#ifndef GLITCHWATCH_DETECT_BASELINE_EVENTS_FINDING_H_
#define GLITCHWATCH_DETECT_BASELINE_EVENTS_FINDING_H_

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "detect/baseline/noise.h"
#include "detect/events/pictures.h"

namespace glitchwatch {

// Takes each event of a comparison, once it has ended.
using FindingCallback = std::function<void(Event, Pictures)>;

struct FrameRange {
  int64_t first = 0;
  int64_t last = 0;  // Inclusive.
};

// What a comparison can say of the frames outside its events.
struct Coverage {
  // The time of one moment in each run.
  struct Moment {
    double tonight = 0;
    double approved = 0;
  };

  int64_t compared = 0;
  std::vector<FrameRange> unsure;  // In order. Every other frame is as it was approved.
  bool reached_end = false;        // Of the approved run.
  bool loose = false;              // As a BaselineUse has it.
  std::vector<Moment> timeline;    // A few for each second.
  Noise noise;                     // How the runs differed, beyond the noise that was known.
  std::vector<std::string> notes;
  std::vector<std::string> unseen;  // What was not compared, though no event says so.

  void AddUnsure(FrameRange range) {
    if (unsure.empty() || unsure.back().last + 1 < range.first) return unsure.push_back(range);
    unsure.back() = {std::min(unsure.back().first, range.first),
                     std::max(unsure.back().last, range.last)};
  }
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_EVENTS_FINDING_H_
