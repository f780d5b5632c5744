#ifndef GLITCHWATCH_DETECT_INSPECTORS_EXCUSES_H_
#define GLITCHWATCH_DETECT_INSPECTORS_EXCUSES_H_

#include <span>
#include <string_view>

#include "detect/inspectors/config.h"
#include "frame/allowances.h"

namespace glitchwatch {

// How long a streak must last to be an event, if clean play had one of `seconds`.
double LongerThanNormal(double seconds);

// Whether two streaks of a rule, which began with these pictures, are the same moment of the game.
bool SameMoment(OnPurpose purpose, const Thumbnail& a, const Thumbnail& b,
                std::span<const Region> masks);

// How long a streak of the rule that begins with `picture` must last. 0 if nothing excuses it.
double ExcusedSeconds(const Allowances& allowances, const Config::Named& rule, const Image& picture,
                      std::span<const Region> masks);

// Whether a tester has accepted what the model finds in this frame.
bool IsExcused(const Allowances& allowances, const Score& score, const Image& picture);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_EXCUSES_H_
