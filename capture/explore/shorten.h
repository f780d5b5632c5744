#ifndef GLITCHWATCH_CAPTURE_EXPLORE_SHORTEN_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_SHORTEN_H_

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "capture/explore/trail.h"

namespace glitchwatch {

// Plays the steps, and gives how many of them it took to show the bug, or nothing if they did not.
using StepTrial = std::function<std::optional<size_t>(std::span<const Step>)>;

// The fewest of a trail's first `count` steps that were seen to show its bug again, or nothing if
// none were. It first leaves out the trail's loops and idle steps, and then ever smaller pieces, as
// delta debugging does (Zeller and Hildebrandt). It plays at most `budget` steps in all, and
// besides those the whole way once if nothing shorter has done.
std::optional<std::vector<Step>> Shorten(const Trail& trail, size_t count, size_t budget,
                                         const StepTrial& trial);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_SHORTEN_H_
