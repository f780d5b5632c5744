#include "training/presets.h"

#include <algorithm>
#include <cmath>

namespace glitchwatch {

Size DefaultInputSize(const Preset& preset, Size footage) {
  if (InfoOf(preset.architecture).trains_as_published) return {256, 256};
  const double scale = std::sqrt(preset.input_pixels / static_cast<double>(footage.Area()));
  const auto side = [scale](int pixels) {
    return std::clamp(scale >= 1 ? pixels : 8 * static_cast<int>(std::lround(pixels * scale / 8)),
                      32, 512);
  };
  return {side(footage.width), side(footage.height)};
}

}  // namespace glitchwatch
