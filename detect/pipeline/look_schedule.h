#ifndef GLITCHWATCH_DETECT_PIPELINE_LOOK_SCHEDULE_H_
#define GLITCHWATCH_DETECT_PIPELINE_LOOK_SCHEDULE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "frame/split_picture.h"
#include "models/model.h"

namespace glitchwatch {

// Says which of one stream's frames a CPU compares with the views: every few, and any for which the
// last comparison no longer holds. Calibration follows it too, since each look may raise an alarm.
class LookSchedule {
 public:
  // The model must outlive this.
  explicit LookSchedule(const Model& model);

  // For each scored frame that is in colour. `number` counts scored frames, and `gray` and
  // `previous` are what the ConvLSTM sees of this one and the last.
  bool IsDue(int64_t number, const SplitPicture& picture, const Image& gray, const Image& previous);

  // After a cut or a gray frame, so that the next is due.
  void Restart() { had_new_colours_.reset(); }

 private:
  const Model& model_;
  const std::vector<uint8_t> ignored_patches_;
  std::optional<bool> had_new_colours_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_PIPELINE_LOOK_SCHEDULE_H_
