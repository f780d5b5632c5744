#ifndef GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_READER_H_
#define GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_READER_H_

#include <span>
#include <vector>

#include "models/appearance/colour_network.h"
#include "models/appearance/view_memory.h"

namespace glitchwatch {

// The costly part of the colour signals, for one batch of pictures. Each picture is RGB, and of the
// Appearance's size. Thread-safe.
class AppearanceReader {
 public:
  struct Batch {
    std::vector<float> new_colours;  // Of every picture.
    // Of those that were to be judged.
    std::vector<PatchReading> patches;
    std::vector<ViewMemory::Match> matches;
  };

  virtual ~AppearanceReader() = default;

  // The first `judged` pictures go through the network and the search. There is at least one
  // picture.
  virtual absl::StatusOr<Batch> Read(std::span<const Image* const> pictures,
                                     size_t judged) const = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_READER_H_
