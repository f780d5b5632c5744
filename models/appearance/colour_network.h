#ifndef GLITCHWATCH_MODELS_APPEARANCE_COLOUR_NETWORK_H_
#define GLITCHWATCH_MODELS_APPEARANCE_COLOUR_NETWORK_H_

#include "models/appearance/appearance.h"
#include "models/backends/feed_forward.h"

namespace glitchwatch {

// What the colour network yields for a picture, on the device. Patches go row by row.
struct PatchReading {
  at::Tensor planes;    // [height / 4, width / 4, kColourPlaneCount], which it was fed.
  at::Tensor features;  // [patches, kFeatureLength], each of length 1.
  at::Tensor verdicts;  // [patches, 1 + kAssetFaultCount]
  at::Tensor hidden;    // [patches, kHiddenWidth]
  at::Tensor key;       // [kKeyLength], in whole 127ths.
};

// It throws, as LibTorch does. Thread-safe.
class ColourNetwork {
 public:
  ColourNetwork(const Appearance& appearance, const Arrays& weights, const Compute& compute);

  // The picture is RGB, and of the Appearance's size.
  PatchReading Read(const Image& picture) const;

 private:
  const Size patches_;
  const FeedForward network_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_COLOUR_NETWORK_H_
