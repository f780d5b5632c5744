#ifndef GLITCHWATCH_DETECT_INSPECTORS_EXCUSES_H_
#define GLITCHWATCH_DETECT_INSPECTORS_EXCUSES_H_

#include <span>
#include <string_view>

#include "detect/events/watch_state.h"
#include "detect/inspectors/config.h"
#include "frame/allowances.h"
#include "frame/masks.h"

namespace glitchwatch {

// How long a streak must last to be an event, if clean play had one of `seconds`.
double LongerThanNormal(double seconds);

// For that inspector in one stream. It keeps to the game's habits, and goes on from `from`.
EventTracker StartTracker(std::string_view inspector, double quiet_seconds, const Config& config,
                          const Allowances& allowances, const WatchState& from);

// Whether two streaks of a rule, which began with these pictures, are the same moment of the game.
bool SameMoment(OnPurpose purpose, const Thumbnail& a, const Thumbnail& b, const Masks& masks);

// How long a streak of the rule that begins with `picture` must last. 0 if nothing excuses it.
double ExcusedSeconds(const Allowances& allowances, const Config::Named& rule, const Image& picture,
                      const Masks& masks);

// Whether a tester has accepted what the model finds in this frame.
bool IsExcused(const Allowances& allowances, const Score& score, const Image& picture);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_EXCUSES_H_
