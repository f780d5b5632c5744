#ifndef GLITCHWATCH_CAPTURE_TIMING_PLAY_CLOCK_H_
#define GLITCHWATCH_CAPTURE_TIMING_PLAY_CLOCK_H_

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "frame/frame_stream.h"

namespace glitchwatch {

// Counts the seconds of play in a run, which leave out loading screens and whatever else is
// ignored. Only the scores say which frames those are, and they come a little after the frames.
// Thread-safe.
class PlayClock {
 public:
  // Call with each of the run's results.
  void Add(const Result& result);

  // Whether the frames up to this one, which has been pushed, hold so many seconds of play. If they
  // may, it waits for that frame's score, so that the answer does not depend on the machine's
  // speed. Past `patience_seconds` or a request to stop, the frames without one count as play.
  bool HasPlayed(double seconds, int64_t frame, double time, double patience_seconds,
                 const std::atomic<bool>* stop);

  // For how long, up to the last score, no frame has been play.
  double SecondsSincePlay() const;
  // The game has been on one screen for longer than the configuration allows.
  bool stuck() const;

 private:
  mutable std::mutex mutex_;  // Guards all below.
  std::condition_variable scored_;
  int64_t last_frame_ = -1;
  double last_time_ = 0;
  double last_play_time_ = 0;
  bool last_ignored_ = false;
  double ignored_seconds_ = 0;
  bool stuck_ = false;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_TIMING_PLAY_CLOCK_H_
