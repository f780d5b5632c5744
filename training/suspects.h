#ifndef GLITCHWATCH_TRAINING_SUSPECTS_H_
#define GLITCHWATCH_TRAINING_SUSPECTS_H_

#include <span>
#include <vector>

#include "training/calibrate.h"

namespace glitchwatch {

// Some frames of one clip's signals, both ends included.
struct Moment {
  size_t clip = 0;
  size_t first = 0;
  size_t last = 0;
};

// Moments of footage that is believed clean in which the network is sure of a fault, the surest
// first. One bug among them would raise the threshold above every bug like it. They never add up to
// more than a twentieth of the frames: past that, it is how the game looks.
std::vector<Moment> FindSuspects(const ModelSpec& spec, const ClipSignals& signals);

// The clips, split around the moments.
ClipSignals Without(const ModelSpec& spec, const ClipSignals& signals,
                    std::span<const Moment> moments);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_SUSPECTS_H_
