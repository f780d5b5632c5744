#ifndef GLITCHWATCH_TRAINING_LOOP_SCHEDULE_H_
#define GLITCHWATCH_TRAINING_LOOP_SCHEDULE_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"

namespace glitchwatch {

// With fewer steps a new model lets broken builds pass.
inline constexpr int64_t kFewestSteps = 100;

// How far a run of training has come, and whether it got as far as it was asked to. Its seconds of
// work are those that the steps would have taken with the machine to themselves.
class Schedule {
 public:
  struct Options {
    std::optional<int64_t> steps;
    std::optional<double> seconds;  // For all steps, those of earlier runs included.
    bool deadline = false;          // They pass by the wall clock. If not, only work counts.
    int64_t fewest_steps = 1;       // With fewer, the model is not the one that was asked for.
    int cores = 0;                  // That a step keeps busy. 0 on a GPU.
  };

  // Goes on from what a checkpoint has done.
  Schedule(const Options& options, int64_t steps, double work_seconds)
      : options_(options), steps_(steps), work_seconds_(work_seconds), spent_(work_seconds) {}

  void NoteStep(double wall_seconds, double cpu_seconds);

  double ShareDone() const;
  bool IsOver() const;
  double SecondsLeft() const;
  double work_seconds() const { return work_seconds_; }

  // Once it is over. Fails with kDeadlineExceeded if it took too few steps, and with kUnavailable
  // if the machine gave it too little of the time.
  absl::Status CheckEnough() const;

 private:
  double ShareOfTime() const;

  Options options_;
  int64_t steps_;
  double work_seconds_;
  double spent_;  // Of the options' seconds.
  double last_step_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_LOOP_SCHEDULE_H_
