#ifndef GLITCHWATCH_TRAINING_FOOTAGE_RESERVOIR_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_RESERVOIR_H_

#include <map>
#include <vector>

#include "training/footage/clip.h"

namespace glitchwatch {

// Keeps the clips with the lowest random tickets, so the sample is even however many are offered.
// With a `colour_step` above 1 it thins their colour pictures, and does so further before it drops
// a clip.
class Reservoir {
 public:
  Reservoir(size_t bytes, int colour_step)
      : room_(static_cast<int64_t>(bytes)), colour_step_(colour_step) {}

  void Offer(uint64_t ticket, Clip clip);
  std::vector<Clip> Take();

 private:
  int64_t room_;
  int colour_step_;
  std::multimap<uint64_t, Clip> clips_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_RESERVOIR_H_
