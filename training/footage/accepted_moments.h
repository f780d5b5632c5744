#ifndef GLITCHWATCH_TRAINING_FOOTAGE_ACCEPTED_MOMENTS_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_ACCEPTED_MOMENTS_H_

#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/progress.h"
#include "detect/inspectors/config.h"
#include "frame/allowances.h"

namespace glitchwatch {

// An event in clean footage, of a rule that a game may set off on purpose.
struct RuleMoment {
  std::string inspector;
  std::string source;
  double start = 0;
  double seconds = 0;
  Thumbnail began_with = {};
  bool of_an_impatient_rule = false;  // If so, it may have been too short for an event.
};

// Keeps the rules that a game may set off on purpose. Each that waits for a picture to be held gets
// a twin that waits half as long: a game that often stands still for a moment has a habit of it,
// though minutes of play may show few stills that are long enough for an event.
void KeepRulesForMoments(Config& config);

// Collects those of one recording.
class RuleMomentFinder {
 public:
  RuleMomentFinder(std::string source, std::vector<RuleMoment>& moments)
      : source_(std::move(source)), moments_(moments) {}

  // Call with each frame, and then with the results that it gives.
  void NoteFrame(int64_t index, const Image& picture);
  void NoteResult(const Result& result);

 private:
  const std::string source_;
  std::vector<RuleMoment>& moments_;
  std::deque<std::pair<int64_t, Thumbnail>> recent_;
  std::map<std::string, Thumbnail> open_;  // By inspector.
};

// Each moment is excused at its own picture. What the game does at picture after picture, as a
// board game stands still, is a habit, and is excused at any.
void AcceptMoments(std::vector<RuleMoment> moments, const Config& config, const Progress& progress,
                   Allowances& allowances);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_ACCEPTED_MOMENTS_H_
