#ifndef GLITCHWATCH_DETECT_REPORT_BASELINE_USE_H_
#define GLITCHWATCH_DETECT_REPORT_BASELINE_USE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace glitchwatch {

inline constexpr std::string_view kBaselineInspector = "baseline";
inline constexpr std::string_view kDriftInspector = "replay_drift";

// How one input was compared with what was approved.
struct BaselineUse {
  std::string folder;             // Where `approve` would keep it. Empty if none was given.
  std::vector<std::string> runs;  // Empty if the test has no baseline.
  int64_t frames = 0;             // How many were compared.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_REPORT_BASELINE_USE_H_
