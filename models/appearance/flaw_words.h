#ifndef GLITCHWATCH_MODELS_APPEARANCE_FLAW_WORDS_H_
#define GLITCHWATCH_MODELS_APPEARANCE_FLAW_WORDS_H_

#include <algorithm>
#include <array>
#include <string_view>

#include "models/appearance/appearance.h"

namespace glitchwatch {

// A few plain words for the made-up fault that a frame most resembles, in static text.
inline std::string_view FlawWords(const AppearanceScore& score) {
  constexpr std::array<std::string_view, kFlawCount> kWords = {
      "flat patch",      "checkered patch",        "noisy texture",       "wrong colours",
      "blurred texture", "texture at wrong scale", "misplaced picture",   "unfamiliar texture",
      "warped shapes",   "striped surface",        "see-through surface", "something is missing"};
  return kWords[std::ranges::max_element(score.flaws) - score.flaws.begin()];
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_FLAW_WORDS_H_
