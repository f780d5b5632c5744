#ifndef GLITCHWATCH_MODELS_APPEARANCE_VIEW_MEMORY_H_
#define GLITCHWATCH_MODELS_APPEARANCE_VIEW_MEMORY_H_

#include <vector>

#include "models/appearance/patch_describer.h"

namespace glitchwatch {

// Views that a picture of the footage itself must not see, if it is to be judged as new play is.
struct HiddenViews {
  std::vector<int64_t> numbers;
  double nearest_share = 0;  // And so many of the nearest others.
};

// How the patches of some pictures fit the clean views. Each shape is of one picture, and follows
// their number. A distance is a logarithm, and about 0 in clean play.
struct ViewMatch {
  at::Tensor nearest_view;
  // [patches]
  at::Tensor to_most_like;  // The distance to the most like patch of the nearest views,
  at::Tensor to_same_spot;  // and to the most like that any view has at this spot of the screen.
  at::Tensor layout_fit;    // How well the patches about this one agree on one place in one view.
  at::Tensor other_distances;  // [patches, kOtherDistances]
  at::Tensor difference;       // [patches, kDescriptorLength], from the most like patch.
  // [patches, kSummaryLength]: of the most like patch, and of the one whose neighbours match best,
  // which is what ought to be here.
  at::Tensor most_like;
  at::Tensor expected;
  at::Tensor at_this_spot;  // [nearest views, patches, kSummaryLength]
};
inline constexpr int kOtherDistances = 9;

// Matching costs the square of the patches, so past 768 of them fewer views are searched. This is
// the share of the usual number.
double SearchEffort(Size patches);

// [pictures, views]: the cost of each view's key, and a prohibitive one for those that are hidden.
at::Tensor KeyCosts(const at::Tensor& views, const at::Tensor& pictures, const HiddenViews& hidden);

// Finds the clean views of the place that a picture shows, and its patches' matches in them. It
// throws, as LibTorch does. Thread-safe.
class ViewMemory {
 public:
  // `appearance` has at least one view, and must outlive this.
  ViewMemory(const Appearance& appearance, at::Device device);

  // Hidden views are matched only if there are too few others.
  ViewMatch Find(const DescribedPatches& pictures, const HiddenViews& hidden = {}) const;

 private:
  const Size patches_;
  const at::Tensor keys_;
  const at::Tensor descriptors_;
  const at::Tensor summaries_;
  // Of the first views, for the search at each spot.
  const at::Tensor spots_;         // [patches, those views, kDescriptorLength]
  const at::Tensor spot_squares_;  // [patches, those views]
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_VIEW_MEMORY_H_
