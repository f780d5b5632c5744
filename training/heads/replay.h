#ifndef GLITCHWATCH_TRAINING_HEADS_REPLAY_H_
#define GLITCHWATCH_TRAINING_HEADS_REPLAY_H_

#include <vector>

#include "base/progress.h"
#include "models/appearance/memorise.h"
#include "models/appearance/motion_cues.h"
#include "training/footage/footage.h"

namespace glitchwatch {

// One frame of a clip, as the ConvLSTM saw it.
struct ReplayedFrame {
  // Its picture is the frame's own or, if the clip kept none, the last before it.
  Still still;
  const Clip* clip = nullptr;
  int number = 0;  // In its clip.
  bool after_cut = false;
  bool warming_up = false;
  Signals signals;
  MotionCues cues;

  const Image& Gray() const { return (*clip)[number]; }
};

// Scores the clips that have colour pictures by their gray frames, in the order of play. The model
// has its gray calibration. The clips must outlive the result.
absl::StatusOr<std::vector<ReplayedFrame>> ReplayInGray(const Model& model, const Compute& compute,
                                                        std::vector<const Clip*> clips,
                                                        const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_HEADS_REPLAY_H_
