#ifndef GLITCHWATCH_TRAINING_PRESETS_H_
#define GLITCHWATCH_TRAINING_PRESETS_H_

#include <array>
#include <string_view>

#include "models/networks/architecture.h"

namespace glitchwatch {

// What a user picks with --preset. What each stands for may change from one release to the next.
struct Preset {
  std::string_view name;
  Architecture architecture;
  // The colour network runs on every so many frames. With 0 the model has no Appearance.
  int colour_step = 0;
  bool needs_backbone = false;
  int input_pixels = 128 * 96;  // About how many a v1 network sees of a frame.
};

inline constexpr Preset kDefaultPreset = {"default", Architecture::kV1, 2, true};
inline constexpr Preset kFastPreset = {"fast", Architecture::kV1, 8, false, 96 * 72};
inline constexpr Preset kPaperPreset = {"paper", Architecture::kPaper};
inline constexpr std::array kPresets = {kDefaultPreset, kFastPreset, kPaperPreset};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_PRESETS_H_
