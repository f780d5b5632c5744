#ifndef GLITCHWATCH_RESULTS_REPORT_EVIDENCE_FRAME_TIMES_H_
#define GLITCHWATCH_RESULTS_REPORT_EVIDENCE_FRAME_TIMES_H_

#include <cstdint>
#include <map>
#include <optional>

namespace glitchwatch {

struct FramePercentiles {
  double p50 = 0;  // Seconds.
  double p90 = 0;
  double p99 = 0;
  double most = 0;
};

// Counts how long frames took, to within 1%.
class FrameTimes {
 public:
  // A time of 0 is not counted.
  void Add(double seconds);

  std::optional<FramePercentiles> Percentiles() const;

 private:
  struct Bin {
    int64_t count = 0;
    double sum = 0;
  };

  std::map<int, Bin> bins_;
  int64_t count_ = 0;
  double most_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_EVIDENCE_FRAME_TIMES_H_
