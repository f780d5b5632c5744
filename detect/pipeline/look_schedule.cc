#include "detect/pipeline/look_schedule.h"

#include <algorithm>
#include <utility>

#include "detect/inspectors/picture_facts.h"
#include "models/appearance/palette.h"

namespace glitchwatch {

LookSchedule::LookSchedule(const Model& model)
    : model_(model), ignored_patches_(model.IgnoredPatches()) {}

bool LookSchedule::IsDue(int64_t number, const SplitPicture& picture, const Image& gray,
                         const Image& previous) {
  constexpr double kAbruptGrayLevels = 16;
  const Appearance& appearance = *model_.appearance;
  const bool new_colours =
      std::ranges::max(NewColours(picture.colours, appearance.palette, ignored_patches_)) > 0;
  return std::exchange(had_new_colours_, new_colours) != new_colours ||
         number % appearance.step == 0 || MeanChange(gray, previous) > kAbruptGrayLevels;
}

}  // namespace glitchwatch
