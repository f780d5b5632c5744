#ifndef GLITCHWATCH_CAPTURE_EXPLORE_ENDINGS_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_ENDINGS_H_

#include <deque>
#include <map>
#include <set>
#include <vector>

#include "capture/explore/controls.h"

namespace glitchwatch {

// Remembers what has quit or crashed the game, so that it is not done again. One key may quit
// anywhere, and another only on one line of a menu, where it is needed on the other lines.
class Endings {
 public:
  struct Use {
    int control = kNoControl;
    int scene = 0;
    int place = 0;
    std::optional<Step::Aim> aim;
  };

  explicit Endings(std::span<const Control> controls) : controls_(controls) {}

  // Call with each step, as it begins.
  void Add(const Step& step, int scene, int place);
  // The run is over. If the game ended it, the last steps are blamed.
  void EndRun(bool game_ended);

  bool Allows(const Use& use) const;

 private:
  const std::span<const Control> controls_;
  // The uses of the last few steps, in any of which the game may have begun to quit.
  std::deque<std::vector<Use>> recent_;
  std::set<int> held_;
  std::vector<Use> witnesses_;                // All that came shortly before an ending,
  std::vector<Use> suspects_;                 // and those of them that are not made again.
  std::map<int, std::vector<Use>> culprits_;  // By control: the likeliest cause of each ending.
  std::map<int, std::set<int>> harmless_in_;  // By control: scenes.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_ENDINGS_H_
