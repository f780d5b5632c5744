#ifndef GLITCHWATCH_TRAINING_FOOTAGE_THINNER_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_THINNER_H_

#include <cmath>
#include <cstdint>

namespace glitchwatch {

// Thins a faster recording to a model's interval, give or take half a frame.
class Thinner {
 public:
  Thinner(double interval, double frame_rate)
      : least_gap_(frame_rate * interval < 1.1 ? -HUGE_VAL : interval - 0.5 / frame_rate - 1e-6) {}

  // Call with each frame's time.
  bool Keeps(double time) {
    if (time - last_time_ < least_gap_) return false;
    last_time_ = time;
    ++kept_;
    return true;
  }

  int64_t kept() const { return kept_; }

 private:
  double least_gap_;
  double last_time_ = -HUGE_VAL;
  int64_t kept_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_THINNER_H_
