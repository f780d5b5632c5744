#ifndef GLITCHWATCH_DETECT_BASELINE_EVENTS_WORDS_H_
#define GLITCHWATCH_DETECT_BASELINE_EVENTS_WORDS_H_

#include <optional>
#include <string>

#include "detect/baseline/measure/spots.h"

namespace glitchwatch {

// How a thing has changed, as a tester would say it.
enum class Verb : uint8_t {
  kDifferent,
  kGone,
  kNew,
  kMoved,
  kRecoloured,
  kDarker,
  kBrighter,
  kBlurred,
  kFlat,
  kTorn,
};
inline constexpr size_t kVerbCount = static_cast<size_t>(Verb::kTorn) + 1;

// Two RGB pictures of one size, and a spot in them on a map that is `scale` times coarser.
struct SpotInPictures {
  cv::Mat tonight;
  cv::Mat approved;
  Spot spot;
  int scale = 1;
};

// Never kMoved, which takes a search, nor kTorn.
Verb VerbOf(const SpotInPictures& seen);

// If what the approved picture shows at the spot is somewhere else tonight: where, on the spot's
// map.
std::optional<cv::Rect> MovedTo(const SpotInPictures& seen);

// Such as "gone, bottom left, fixed to the screen".
std::string ChangeInWords(Verb verb, const Region& region, bool pinned);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_EVENTS_WORDS_H_
