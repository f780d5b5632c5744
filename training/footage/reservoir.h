#ifndef GLITCHWATCH_TRAINING_FOOTAGE_RESERVOIR_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_RESERVOIR_H_

#include <map>
#include <vector>

#include "training/footage/clip.h"

namespace glitchwatch {

// Keeps the clips with the lowest random tickets, so the sample is even however many are offered.
// It thins their colour pictures, and does so further before it drops a clip.
class Reservoir {
 public:
  explicit Reservoir(size_t bytes) : room_(static_cast<int64_t>(bytes)) {}

  void Offer(uint64_t ticket, Clip clip);
  std::vector<Clip> Take();

 private:
  int64_t room_;
  int colour_step_ = 6;
  std::multimap<uint64_t, Clip> clips_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_RESERVOIR_H_
