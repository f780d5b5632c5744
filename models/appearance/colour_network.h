#ifndef GLITCHWATCH_MODELS_APPEARANCE_COLOUR_NETWORK_H_
#define GLITCHWATCH_MODELS_APPEARANCE_COLOUR_NETWORK_H_

#include "frame/split_picture.h"
#include "models/appearance/appearance.h"
#include "models/backends/feed_forward.h"

namespace glitchwatch {

// What the colour network yields for some pictures, on the device. Patches go row by row.
struct PatchReading {
  at::Tensor planes;    // [pictures, height / 4, width / 4, kColourPlaneCount], which it was fed.
  at::Tensor features;  // [pictures, patches, kFeatureLength], each of length 1.
  at::Tensor verdicts;  // [pictures, patches, 1 + kAssetFaultCount]
  at::Tensor hidden;    // [pictures, patches, kHiddenWidth]
  at::Tensor keys;      // [pictures, kKeyLength], in whole 127ths.
};

// A batch of that one picture's planes, on the CPU.
at::Tensor PlanesOf(const SplitPicture& picture);

// It throws, as LibTorch does. Thread-safe.
class ColourNetwork {
 public:
  ColourNetwork(const Appearance& appearance, const Arrays& weights, const Compute& compute);

  PatchReading Read(const at::Tensor& planes) const;
  // A batch of one. The picture is RGB, and of the Appearance's size.
  PatchReading Read(const Image& picture) const;

 private:
  const Size patches_;
  const FeedForward network_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_COLOUR_NETWORK_H_
