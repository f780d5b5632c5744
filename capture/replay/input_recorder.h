#ifndef GLITCHWATCH_CAPTURE_REPLAY_INPUT_RECORDER_H_
#define GLITCHWATCH_CAPTURE_REPLAY_INPUT_RECORDER_H_

#include <filesystem>

#include "base/work_queue.h"
#include "capture/replay/replay_file.h"

namespace glitchwatch {

// Makes a replay of what a player does. It is saved as it grows, in case this process is killed.
class InputRecorder {
 public:
  // `heading` says how the game was started, and has no frames.
  InputRecorder(std::filesystem::path file, Replay heading)
      : file_(std::move(file)), replay_(std::move(heading)) {}

  // Call with every frame, and what the game was given for it.
  void Add(const GwInputs& inputs, const Image& picture);
  // Both are of the frame that was added last.
  void MarkAwaited(const Image& picture);
  void AddShotAfter(std::string name) { replay_.shots[replay_.frames] = std::move(name); }
  void SetRest(const Rest& rest) { replay_.rest = rest; }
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
