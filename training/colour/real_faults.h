#ifndef GLITCHWATCH_TRAINING_COLOUR_REAL_FAULTS_H_
#define GLITCHWATCH_TRAINING_COLOUR_REAL_FAULTS_H_

#include <filesystem>
#include <span>
#include <vector>

#include "training/colour/lessons.h"

namespace glitchwatch {

// `changed` is gray, of any size: how much of each pixel a real fault changed.
std::vector<Mark> MarksOfRealFault(const Image& changed, Size patches);

// Makes the spotter's examples, from the faults that `mutate` made.
class RealFaults {
 public:
  // Of one or more folders that it wrote.
  static absl::StatusOr<RealFaults> Read(std::span<const std::filesystem::path> folders,
                                         const Appearance& appearance, uint64_t seed,
                                         const Progress& progress);

  // Faults, some of the same moments unbroken, and the clean footage of `lessons`. Thread-safe.
  std::vector<ColourExample> Draw(const Lessons& lessons, int64_t step, int shard) const;

 private:
  struct Fault {
    ColourExample broken;
    Image twin;
  };

  explicit RealFaults(uint64_t seed) : random_(Random(~seed)) {}
  const Fault& Any(Random& random) const;

  Random random_;
  std::vector<Fault> faults_;
  std::vector<float> running_sums_;  // Of how often each is drawn.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_COLOUR_REAL_FAULTS_H_
