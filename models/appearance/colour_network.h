#ifndef GLITCHWATCH_MODELS_APPEARANCE_COLOUR_NETWORK_H_
#define GLITCHWATCH_MODELS_APPEARANCE_COLOUR_NETWORK_H_

#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "models/appearance/appearance.h"
#include "models/compute.h"

namespace glitchwatch {

using Verdicts = std::array<float, 1 + kFlawCount>;

// What the colour network yields for a picture's patches, row by row.
struct PatchReading {
  std::vector<Feature> features;  // Of length 1.
  std::vector<Verdicts> verdicts;
  std::vector<Traits> traits;  // By zone.
};

// Thread-safe.
class ColourNetwork {
 public:
  virtual ~ColourNetwork() = default;

  // Each picture is RGB, and of the Appearance's size.
  virtual absl::StatusOr<std::vector<PatchReading>> Read(
      std::span<const Image* const> pictures) const = 0;
};

// In the CPU's own kernels, or on a GPU in LibTorch.
absl::StatusOr<std::unique_ptr<ColourNetwork>> MakeColourNetwork(const Appearance& appearance,
                                                                 const Arrays& weights,
                                                                 const Compute& compute);
// In LibTorch, on any device.
absl::StatusOr<std::unique_ptr<ColourNetwork>> MakePlainColourNetwork(const Appearance& appearance,
                                                                      const Arrays& weights,
                                                                      const Compute& compute);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_COLOUR_NETWORK_H_
