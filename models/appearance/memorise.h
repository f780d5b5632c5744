#ifndef GLITCHWATCH_MODELS_APPEARANCE_MEMORISE_H_
#define GLITCHWATCH_MODELS_APPEARANCE_MEMORISE_H_

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "models/appearance/view_memory.h"
#include "models/model.h"

namespace glitchwatch {

// One clean RGB picture, of the Appearance's size.
struct Still {
  const Image* picture = nullptr;
  // Its recording, and its time in that. An earlier model's view has neither.
  std::string_view source;
  double time = 0;

  bool IsEarlierView() const { return source.empty(); }
};

// Where a model's views came from.
struct ViewOrigins {
  std::vector<Still> views;
  // Play of the same place, minutes later or in another run, is less alike than this close by.
  double own_seconds = 0;
  // For a still's picture, the views that catch the same movement at the very same point, as a loop
  // or a replay does under a fixed clock. Play by another clock falls between the views.
  std::map<const Image*, std::vector<int64_t>> repeats;

  // What that still must not be matched with, if it is to be judged as later play will be.
  HiddenViews HiddenFrom(const Still& still) const;
};

// Gives a model whose colour network is trained its views, their arrays, the colours of `stills`
// and the shipped head alone. Every earlier view that there is room for is kept, and `most_new`
// others. The views' pictures are left to the caller.
absl::StatusOr<ViewOrigins> Memorise(std::span<const Still> stills, int most_new,
                                     double own_seconds, const Compute& compute, Model& model);

// Calls `work` with each number below `count`, on all of the threads. `work` may throw.
absl::Status ForEachOnThreads(size_t count, const Compute& compute,
                              absl::FunctionRef<void(size_t)> work);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_MEMORISE_H_
