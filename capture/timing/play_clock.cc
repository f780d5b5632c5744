#include "capture/timing/play_clock.h"

#include <chrono>

#include "base/stopwatch.h"
#include "detect/inspectors/inspector_set.h"

namespace glitchwatch {

void PlayClock::Add(const Result& result) {
  const std::scoped_lock lock(mutex_);
  const Score* score = std::get_if<Score>(&result);
  if (score == nullptr) {
    stuck_ |= EventOf(result)->inspector == kStuckScreenInspector;
    return;
  }
  if (score->ignored || last_ignored_) ignored_seconds_ += score->time - last_time_;
  if (!score->ignored) last_play_time_ = score->time;
  last_frame_ = score->frame;
  last_time_ = score->time;
  last_ignored_ = score->ignored;
  scored_.notify_all();
}

bool PlayClock::HasPlayed(double seconds, int64_t frame, double time, double patience_seconds,
                          const std::atomic<bool>* stop) {
  std::unique_lock lock(mutex_);
  const auto may_have = [&] { return time - ignored_seconds_ >= seconds; };
  for (const Stopwatch waiting; may_have() && last_frame_ < frame &&
                                waiting.Seconds() < patience_seconds &&
                                (stop == nullptr || !stop->load());)
    scored_.wait_for(lock, std::chrono::milliseconds(50));
  return may_have();
}

double PlayClock::SecondsSincePlay() const {
  const std::scoped_lock lock(mutex_);
  return last_time_ - last_play_time_;
}

bool PlayClock::stuck() const {
  const std::scoped_lock lock(mutex_);
  return stuck_;
}

}  // namespace glitchwatch
