#ifndef GLITCHWATCH_DETECT_PIPELINE_EVENT_DESCRIBER_H_
#define GLITCHWATCH_DETECT_PIPELINE_EVENT_DESCRIBER_H_

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "detect/description/description.h"
#include "detect/pipeline/shrunk_frame.h"
#include "models/model.h"

namespace glitchwatch {

// Describes the model's events in one stream, from a few frames a second of each. One thread at a
// time may call it.
class EventDescriber {
 public:
  // `model` must outlive it.
  explicit EventDescriber(const Model& model) : model_(model) {}

  // Call with each frame as the model saw it, before any event that it opens or closes.
  void Add(const Score& score, const ShrunkFrame& frame);

  // Call as an event opens, and as it closes.
  Description Describe(const Event& event, bool closed);

 private:
  struct Shown {
    int64_t frame = 0;
    double time = 0;
    double regularity = 1;
    ShrunkFrame shrunk;
    HeatMap heat;
    std::optional<size_t> nearest_view;
  };
  struct Sample {
    int64_t frame = 0;
    double time = 0;
    double regularity = 1;
    bool follows_clean = false;
    std::vector<float> values;
  };
  struct Open {
    int64_t first_frame = 0;
    HeatMap heat;
    bool sudden = false;
    DescriptionSum earlier;  // Of its samples that are no longer kept.
  };

  void TakeSample();

  const Model& model_;
  Shown latest_;
  Shown last_clean_;
  std::deque<Sample> samples_;
  std::optional<Open> open_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_PIPELINE_EVENT_DESCRIBER_H_
