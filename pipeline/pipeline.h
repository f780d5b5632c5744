#ifndef GLITCHWATCH_PIPELINE_PIPELINE_H_
#define GLITCHWATCH_PIPELINE_PIPELINE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "analysis/event_tracker.h"
#include "frame/frame_stream.h"
#include "pipeline/engine.h"
#include "pipeline/window_picker.h"

namespace glitchwatch {

// The one path that every frame takes: shrink, pick a window, score, calibrate, find events. No
// method waits, so the owner must bound the frames in flight by counting the scores that return.
// One thread at a time may call it. It must not be destroyed between the first Push and `finished`.
class Pipeline {
 public:
  // All are called on the engine's workers, one at a time, and should return quickly.
  struct Callbacks {
    ResultCallback result;
    // Scoring has failed. Called at most once, and no result follows.
    std::function<void(absl::Status)> failed;
    // The last call, after Finish. The pipeline may be destroyed from within it.
    std::function<void()> finished;
  };

  Pipeline(Engine& engine, const Thresholds& thresholds, Callbacks callbacks);

  // A refused frame changes nothing. Each accepted frame yields one Score.
  absl::Status Push(const Frame& frame);
  void Cut();
  void Finish();

 private:
  struct Position {
    int64_t index = 0;
    double time = 0;
  };

  absl::Status Check(const Frame& frame) const;
  void Deliver(Position position, const WindowPicker::Pick& pick, absl::StatusOr<RawScore> raw);
  // Gives events their categories on their way out.
  void Emit(Result result) const;
  // Runs `action` on a worker once everything pushed so far has been delivered.
  void InTurn(std::function<void()> action);

  Engine& engine_;
  const Callbacks callbacks_;
  const ResultCallback emit_ = [this](Result result) { Emit(std::move(result)); };
  const std::shared_ptr<Batcher::Lane> lane_ = std::make_shared<Batcher::Lane>();

  // Used by the pusher.
  WindowPicker picker_;
  std::optional<Position> last_pushed_;
  bool window_started_ = false;

  // Used by the workers, one at a time.
  EventTracker tracker_;
  Score last_score_;
  bool failed_ = false;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PIPELINE_PIPELINE_H_
