#ifndef GLITCHWATCH_DETECT_PIPELINE_PIPELINE_H_
#define GLITCHWATCH_DETECT_PIPELINE_PIPELINE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "detect/inspectors/inspector_set.h"
#include "detect/pipeline/engine.h"
#include "detect/pipeline/event_describer.h"
#include "detect/pipeline/frame_judge.h"
#include "detect/pipeline/look_schedule.h"
#include "detect/pipeline/window_picker.h"
#include "frame/frame_stream.h"

namespace glitchwatch {

// The one path that every frame takes: shrink, pick a window, score, calibrate, inspect. No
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

  struct Start {
    Context tags;  // They go in the context of each event.
    // Where another pipeline left off. Frames up to `last_scored` are pushed again only to fill the
    // window: their scores come back, and play no part in events.
    int64_t last_scored = -1;
    WatchState state;
    // The pusher's thread does the work and gets the callbacks, so only one core is ever busy.
    bool on_pushers_thread = false;
  };

  Pipeline(Engine& engine, const Thresholds& thresholds, Callbacks callbacks, const Start& start);
  ~Pipeline();

  // Why Push would refuse the frame, if it would.
  absl::Status Check(const Frame& frame) const;
  // A refused frame changes nothing. Each accepted frame yields one Score.
  absl::Status Push(const Frame& frame);
  void Cut();
  void Finish();
  // Like Finish, but leaves open events for a later pipeline to close.
  void Suspend();

  // For a Start after the current score. Call it from within that score's callback.
  WatchState State() const { return inspectors_.State(); }

 private:
  struct Position {
    int64_t index = 0;
    double time = 0;
    std::optional<double> wall_time;
    double frame_seconds = 0;
  };

  absl::Status CheckFrame(const Frame& frame) const;
  void Deliver(Position position, const WindowPicker::Pick& pick, const Observation& frame,
               const ShrunkFrame& shrunk, absl::StatusOr<RawScore> raw);
  // Gives events their descriptions, categories and tags on their way out.
  void Emit(Result result);
  void StartWindow(bool close_event);
  void Submit(Batcher::Window window, Batcher::Done done);
  // Runs `action` on a worker once everything pushed so far has been delivered.
  void InTurn(std::function<void()> action);

  Engine& engine_;
  const Callbacks callbacks_;
  const Context tags_;
  const int64_t last_scored_before_;
  const bool on_pushers_thread_;
  const ResultCallback emit_ = [this](Result result) { Emit(std::move(result)); };
  const std::shared_ptr<Batcher::StreamQueue> queue_ = std::make_shared<Batcher::StreamQueue>();

  // Used by the pusher.
  WindowPicker picker_;
  const std::vector<uint8_t> ignored_cells_;
  LookSchedule looks_;
  std::optional<Position> last_pushed_;
  bool window_started_ = false;
  bool event_may_be_open_;

  // Used by the workers, one at a time.
  FrameJudge judge_;
  InspectorSet inspectors_;
  EventDescriber describer_{engine_.model()};
  Score last_score_ = {.regularity = kNoRegularity};
  bool failed_ = false;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_PIPELINE_PIPELINE_H_
