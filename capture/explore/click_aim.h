#ifndef GLITCHWATCH_CAPTURE_EXPLORE_CLICK_AIM_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_CLICK_AIM_H_

#include <span>

#include "base/random.h"
#include "capture/explore/controls.h"

namespace glitchwatch {

// Where to click in an RGB picture: likelier where it has detail, as buttons and words do, and away
// from earlier clicks.
Step::Aim ChooseAim(const Image& picture, std::span<const Step::Aim> earlier, Random& random);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_CLICK_AIM_H_
