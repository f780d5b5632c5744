#ifndef GLITCHWATCH_DETECT_DESCRIPTION_DESCRIPTION_H_
#define GLITCHWATCH_DETECT_DESCRIPTION_DESCRIPTION_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frame/pixels.h"
#include "frame/result.h"

namespace glitchwatch {

// What changed in an event, from its pictures and its curve alone. No network's features are in it,
// so it outlives a model and carries from game to game. docs/method.md lists its parts.
struct Description {
  // What its frames were, and were set against.
  enum class Source : uint8_t { kNone, kGray, kColour, kApproved };

  // The parts of `values`, in order. These never change under one version of the text.
  static constexpr size_t kTimeMeasures = 5;
  static constexpr size_t kPlaceMeasures = 5;
  static constexpr size_t kPictureMeasures = 46;
  static constexpr size_t kMeasures = kTimeMeasures + kPlaceMeasures + kPictureMeasures;
  static constexpr size_t kColours = 64;  // Thrice: those of the fault, those gained, those lost.
  static constexpr Size kPlaces = {8, 6};
  static constexpr size_t kLength =
      kMeasures + 3 * kColours + size_t{kPlaces.width} * kPlaces.height;

  Source source = Source::kNone;
  std::vector<float> values;  // Empty with kNone.

  bool empty() const { return values.empty(); }

  // One word. Parse gives an empty description for any other text.
  std::string Text() const;
  static Description Parse(std::string_view text);
};

// Gathers the frames of one event.
class DescriptionSum {
 public:
  // `frame` is from DescribeFrame.
  void Add(std::span<const float> frame, double weight);
  void Add(const DescriptionSum& other);

  // Empty if no frame was added. `sudden` is whether the moment before the event was clean.
  Description Finish(Description::Source source, const Event& event, bool sudden) const;

 private:
  std::vector<double> sums_;
  double weight_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_DESCRIPTION_DESCRIPTION_H_
