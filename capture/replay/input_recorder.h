#ifndef GLITCHWATCH_CAPTURE_REPLAY_INPUT_RECORDER_H_
#define GLITCHWATCH_CAPTURE_REPLAY_INPUT_RECORDER_H_

#include <filesystem>

#include "base/work_queue.h"
#include "capture/replay/replay_file.h"

namespace glitchwatch {

// Makes a replay of what a player does. It is saved as it grows, in case this process is killed.
class InputRecorder {
 public:
  InputRecorder(std::filesystem::path file, int rate, int64_t date)
      : file_(std::move(file)), replay_{.rate = rate, .fixed_date = date} {}

  // Call with every frame, and what the game was given for it.
  void Add(const GwInputs& inputs, const Image& picture);
  // With no frame, it writes nothing.
  absl::Status Finish();

 private:
  const std::filesystem::path file_;
  Replay replay_;
  int64_t next_save_ = 0;
  std::optional<WorkQueue> saver_{std::in_place};
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_REPLAY_INPUT_RECORDER_H_
