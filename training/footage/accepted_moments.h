#ifndef GLITCHWATCH_TRAINING_FOOTAGE_ACCEPTED_MOMENTS_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_ACCEPTED_MOMENTS_H_

#include <deque>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/progress.h"
#include "detect/inspectors/config.h"
#include "frame/allowances.h"
#include "training/footage/clip.h"

namespace glitchwatch {

// An event in clean footage, of a rule that a game may set off on purpose.
struct RuleMoment {
  std::string inspector;
  std::string source;
  double start = 0;
  double seconds = 0;
  Thumbnail began_with = {};
  bool of_an_impatient_rule = false;  // If so, it may have been too short for an event.
  Tracing tracing;                    // Of the picture that it began with.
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
  std::deque<std::pair<int64_t, Image>> recent_;  // Of kTracingSize.
  std::map<std::string, Image> open_;             // By inspector.
};

// The frames of the clips that are over a second from every moment. They are `interval` apart.
std::vector<const Image*> FramesOfPlay(std::span<const Clip> clips, double interval,
                                       std::span<const RuleMoment> moments);

// Each moment is excused at its own picture, or wherever its menu is shown. What the game does at
// picture after picture with no menu, as a board game stands still, is a habit, and is excused at
// any.
void AcceptMoments(std::vector<RuleMoment> moments, std::span<const Image* const> play,
                   const Config& config, const Progress& progress, Allowances& allowances);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_ACCEPTED_MOMENTS_H_
