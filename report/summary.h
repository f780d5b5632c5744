#ifndef GLITCHWATCH_REPORT_SUMMARY_H_
#define GLITCHWATCH_REPORT_SUMMARY_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "frame/frame_stream.h"
#include "frame/result.h"
#include "report/curve.h"

namespace glitchwatch {

struct InputSummary {
  std::string input;
  int64_t frames = 0;
  double start_time = 0;  // The earliest and the latest of its frames' times.
  double end_time = 0;
  std::vector<Event> events;
  Curve curve;
  absl::Status status;  // Why it was not scanned to its end.
};

// What a scan found.
struct Summary {
  ModelInfo model;
  Thresholds thresholds;
  std::vector<InputSummary> inputs;

  int64_t CountEvents() const;
  int64_t CountFailures() const;
  int64_t CountFrames() const;
  // One sentence, such as "3 bugs found in 2 of 5 recordings."
  std::string Verdict() const;
};

// Such as "0:04.10 to 0:05.20 (frames 123-156): flicker, upper left, regularity 0.031".
std::string Describe(const Event& event);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_SUMMARY_H_
