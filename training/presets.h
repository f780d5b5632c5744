#ifndef GLITCHWATCH_TRAINING_PRESETS_H_
#define GLITCHWATCH_TRAINING_PRESETS_H_

#include <array>
#include <string_view>

#include "models/appearance/appearance.h"
#include "models/networks/architecture.h"

namespace glitchwatch {

// What a user picks with --preset. What each stands for may change from one release to the next.
struct Preset {
  std::string_view name;
  Architecture architecture;
  // How often a frame is compared with the views. With 0 the model has no Appearance.
  double looks_a_second = 0;
  bool needs_backbone = false;
  int input_pixels = 128 * 96;  // About how many a v1 network sees of a frame.
};

// About the preset's pixels, in the footage's shape, and never more than the footage has.
Size DefaultInputSize(const Preset& preset, Size footage);

inline constexpr Preset kDefaultPreset = {"default", Architecture::kV1, kUsualLooksASecond, true};
inline constexpr Preset kFastPreset = {"fast", Architecture::kV1, 3.75, false, 96 * 72};
inline constexpr Preset kPaperPreset = {"paper", Architecture::kPaper};
inline constexpr std::array kPresets = {kDefaultPreset, kFastPreset, kPaperPreset};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_PRESETS_H_
