#ifndef GLITCHWATCH_TRAINING_SUSPECTS_H_
#define GLITCHWATCH_TRAINING_SUSPECTS_H_

#include <span>
#include <string>
#include <vector>

#include "training/calibrate.h"

namespace glitchwatch {

// A stretch of a recording, in seconds.
struct Suspect {
  std::string source;
  double from = 0;
  double to = 0;
};

// Moments of footage that is believed clean in which the network is sure of a fault, the surest
// first. One bug among them would be taken as normal, and so would every bug like it. They never
// add up to more than a twentieth of the frames: past that, it is how the game looks.
std::vector<Suspect> FindSuspects(const ModelSpec& spec, std::span<const MeasuredClips> parts);

// Splits the clips around the suspects, and forgets what the rules found there. A part of the
// footage that would have nothing left stays whole.
void CutOut(std::span<const Suspect> suspects, const ModelSpec& spec, Footage& footage);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_SUSPECTS_H_
