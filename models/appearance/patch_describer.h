#ifndef GLITCHWATCH_MODELS_APPEARANCE_PATCH_DESCRIBER_H_
#define GLITCHWATCH_MODELS_APPEARANCE_PATCH_DESCRIBER_H_

#include "models/appearance/colour_network.h"

namespace glitchwatch {

// Among a model's weights.
// [height / 4, width / 4, 16]: the mean of clean play's detail. Scenery blurs away in it, and what
// stays in one place, such as the HUD, does not.
inline constexpr const char* kFixedDetailArray = "views.fixed_detail";
// From RawDescriptors to descriptors. Its last row is an offset.
inline constexpr const char* kWhiteningArray = "views.whitening";

// A descriptor of clean play is about this far from its match, in each direction.
inline constexpr float kLevelsInASpread = 4;
inline constexpr float kLevelsInASummary = 40;

// Pictures as views hold them. All are whole numbers that fit a signed byte.
struct DescribedPatches {
  at::Tensor keys;         // [pictures, kKeyLength]
  at::Tensor descriptors;  // [pictures, patches, kDescriptorLength]
  at::Tensor summaries;    // [pictures, patches, kSummaryLength]
};

// These throw, as LibTorch does.

// [pictures, height / 4, width / 4, 16]
at::Tensor DetailOf(const PatchReading& reading);

// [pictures, patches, kHiddenWidth + kPlainMeasures]: what a descriptor is made from.
at::Tensor RawDescriptors(const PatchReading& reading, const at::Tensor& fixed_detail);

DescribedPatches DescribePatches(const PatchReading& reading, const at::Tensor& fixed_detail,
                                 const at::Tensor& whitening);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_PATCH_DESCRIBER_H_
