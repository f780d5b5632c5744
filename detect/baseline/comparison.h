#ifndef GLITCHWATCH_DETECT_BASELINE_COMPARISON_H_
#define GLITCHWATCH_DETECT_BASELINE_COMPARISON_H_

#include <filesystem>
#include <memory>
#include <vector>

#include "detect/baseline/events/finding.h"
#include "detect/inspectors/config.h"
#include "media/recording.h"

namespace glitchwatch {

// Compares one of tonight's recordings or screenshots with its approved runs, as its frames come.
// Its memory hardly grows with their number. One thread at a time may call it.
class BaselineComparison {
 public:
  struct Options {
    std::vector<std::filesystem::path> runs;
    ReadOptions reading;
    const Config* config = nullptr;  // For its masks and screens. It must outlive the comparison.
    FindingCallback emit;
    Noise noise;                  // Of a recording.
    bool learns = false;          // The recording is approved too, so all that differs is noise.
    std::filesystem::path still;  // Tonight's screenshot.
  };

  // There must be a run.
  static std::unique_ptr<BaselineComparison> OfRecording(Options options);
  // With no run the screenshot is new, and with no frame it is missing.
  static std::unique_ptr<BaselineComparison> OfStill(Options options);

  virtual ~BaselineComparison() = default;

  // `frame` is the view of `decoded`, with what else is known of it.
  virtual absl::Status Add(const DecodedFrame& decoded, const Frame& frame) = 0;
  // Emits the last events. Unless `whole`, tonight's run was cut short for a reason already known.
  virtual absl::Status Finish(bool whole, Coverage& coverage) = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_COMPARISON_H_
