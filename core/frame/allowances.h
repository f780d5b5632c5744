#ifndef GLITCHWATCH_FRAME_ALLOWANCES_H_
#define GLITCHWATCH_FRAME_ALLOWANCES_H_

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "frame/normal_lines.h"
#include "frame/thumbnail.h"
#include "frame/tracing.h"

namespace glitchwatch {

// One moment that is not a bug: a tester marked it so, or it was in the clean footage.
struct Excuse {
  std::vector<float> embedding;  // Of the model's own events. Empty once the weights have changed.
  // For the model's own events, what they showed. For a rule's, the picture that it began with.
  std::vector<Thumbnail> thumbnails;
  std::string inspector = "regularity";
  std::string source;  // Where it is from, for people.
  double seconds = 0;
  // In place of thumbnails: it excuses any held picture that shows this, whichever rule finds it.
  Tracing menu;
};

// What is normal in one game, beyond what its network has learned.
struct Allowances {
  // The game's habits. By inspector: how long it fires in clean play, at picture after picture.
  std::map<std::string, double> longest_seconds;
  std::vector<Excuse> excuses;
  NormalLines normal_lines;

  // Whether clean play has a blank picture anywhere at all.
  bool CutsThroughBlack() const {
    return longest_seconds.contains("blank") ||
           std::ranges::count(excuses, "blank", &Excuse::inspector) > 0;
  }
  // For how long the game may stand wholly still, at any picture.
  double LongestStillSeconds() const {
    const auto habit = longest_seconds.find("frozen");
    return habit == longest_seconds.end() ? 0 : habit->second;
  }
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_FRAME_ALLOWANCES_H_
