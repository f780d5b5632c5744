#include "frame/place_name.h"

#include <algorithm>
#include <array>

namespace glitchwatch {

std::string_view PlaceName(const Region& region) {
  if ((region.right - region.left) * (region.bottom - region.top) > 0.6)
    return "most of the picture";
  constexpr std::array<std::string_view, 9> kPlaces = {"top left",    "top",    "top right",
                                                       "left",        "middle", "right",
                                                       "bottom left", "bottom", "bottom right"};
  const auto third = [](double from, double to) {
    return std::clamp(static_cast<int>(1.5 * (from + to)), 0, 2);
  };
  return kPlaces[3 * third(region.top, region.bottom) + third(region.left, region.right)];
}

}  // namespace glitchwatch
