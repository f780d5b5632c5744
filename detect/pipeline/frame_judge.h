#ifndef GLITCHWATCH_DETECT_PIPELINE_FRAME_JUDGE_H_
#define GLITCHWATCH_DETECT_PIPELINE_FRAME_JUDGE_H_

#include <memory>

#include "detect/pipeline/window_picker.h"
#include "models/model.h"

namespace glitchwatch {

// Turns the raw scores of one stream, in order, into calibrated ones.
class FrameJudge {
 public:
  // `model` must outlive it.
  explicit FrameJudge(const Model& model);

  // Sets the signals of the pick's last frame too. The result has no frame number or times.
  Score Judge(const WindowPicker::Pick& pick, RawScore raw);

 private:
  double StrangenessOfSignals(const Score& score) const;

  const Model& model_;
  // The strangeness that raises an alarm at the default rate, with the views and without.
  const double alarm_level_;
  const double gray_alarm_level_;
  std::shared_ptr<const Evidence> evidence_;  // Of the last frame that was due.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_PIPELINE_FRAME_JUDGE_H_
