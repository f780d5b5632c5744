#ifndef GLITCHWATCH_DETECT_EVENTS_BASELINE_WORDS_H_
#define GLITCHWATCH_DETECT_EVENTS_BASELINE_WORDS_H_

#include <string_view>

namespace glitchwatch {

inline constexpr std::string_view kBaselineInspector = "baseline";
inline constexpr std::string_view kDriftInspector = "replay_drift";
// End the look of a change that stays in place while the view moves.
inline constexpr std::string_view kPinnedWords = ", fixed to the screen";

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_EVENTS_BASELINE_WORDS_H_
