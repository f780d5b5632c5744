#include "detect/inspectors/observation.h"

#include <utility>

#include "frame/shrink.h"

namespace glitchwatch {
namespace {

constexpr int kLongestShadowSide = 960;

}  // namespace

Observation Observation::Of(const Frame& frame, std::shared_ptr<const Image> picture) {
  Observation observation = {.picture = std::move(picture),
                             .showing = frame.showing,
                             .sound = frame.sound,
                             .context = frame.context};
  if (frame.unshadowed.has_value()) {
    const Size size = FitWithin(frame.image.size, kLongestShadowSide);
    observation.shadowed = Shrink(frame.image, size, 1);
    observation.unshadowed = Shrink(*frame.unshadowed, size, 1);
  }
  return observation;
}

}  // namespace glitchwatch
