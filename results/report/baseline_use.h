#ifndef GLITCHWATCH_RESULTS_REPORT_BASELINE_USE_H_
#define GLITCHWATCH_RESULTS_REPORT_BASELINE_USE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "detect/events/baseline_words.h"

namespace glitchwatch {

// How one input was compared with what was approved.
struct BaselineUse {
  std::string folder;             // Where `approve` would keep it. Empty if none was given.
  std::vector<std::string> runs;  // Empty if the test has no baseline.
  int64_t frames = 0;             // How many were compared.
  bool loose = false;  // Its play is not the same to the pixel, so it was compared after a warp.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_BASELINE_USE_H_
