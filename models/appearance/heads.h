#ifndef GLITCHWATCH_MODELS_APPEARANCE_HEADS_H_
#define GLITCHWATCH_MODELS_APPEARANCE_HEADS_H_

#include <deque>
#include <optional>
#include <span>
#include <string>

#include "models/appearance/comparer.h"
#include "models/appearance/spotter.h"
#include "models/scoring/evidence.h"

namespace glitchwatch {

// A head sees a Comparison's inputs. It yields the log-odds of a fault for each patch, and for the
// picture those of an unknown place and of another game. Its layers' names begin with its prefix.
inline constexpr const char* kHeadInput = "comparison";
inline constexpr const char* kHeadFaults = "faults";
inline constexpr const char* kHeadPlace = "place";
inline constexpr const char* kHeadFirstLayer = "wide";
inline constexpr size_t kMostHeads = 8;

std::string HeadPrefix(size_t number);
LayerList HeadDescription(size_t number);
MapShapes HeadInputs(Size patches);

// The weights that tools/teach_head.cc made, under the names of that head.
Arrays ShippedHead(size_t number);

// A model's heads, and its spotter if it has one. It throws, as LibTorch does. Thread-safe.
class Heads {
 public:
  Heads(const Model& model, const Compute& compute);

  // [pictures, row_length()]: each one's evidence, on the device, for which it does not wait. Each
  // head counts by its share. The first alone tells the place.
  at::Tensor Weigh(const Comparison& comparison, std::span<const float> shares) const;
  int64_t row_length() const;
  Evidence FromRow(std::span<const float> row) const;

  // Both of those, for a comparison of one picture.
  Evidence Judge(const Comparison& comparison, std::span<const float> shares) const;

 private:
  const Size patches_;
  const at::Tensor masked_;  // [patches]
  std::deque<FeedForward> heads_;
  std::optional<Spotter> spotter_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_HEADS_H_
