#ifndef GLITCHWATCH_CAPTURE_EXPLORE_PLACE_MAP_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_PLACE_MAP_H_

#include <map>
#include <vector>

#include "capture/explore/controls.h"

namespace glitchwatch {

// What has been tried at each place, and where it led.
class PlaceMap {
 public:
  struct Reached {
    int place = 0;
    int steps = 0;
    Step first;  // Of the shortest way there.
  };

  struct Tries {
    int got_on = 0;
    int in_vain = 0;
  };

  void Visit(int place);
  // Both have been visited. A step that did not get the player on is no way to `to`.
  void AddStep(int from, const Step& step, int to, bool got_on);

  int visits(int place) const { return places_[place].visits; }
  Tries TriesOf(int place, int control) const;
  // The nearest places that known steps lead to, the nearest first.
  std::vector<Reached> Around(int place) const;

 private:
  struct Exit {
    Tries tries;
    Step step;  // The last one that led elsewhere, which was `to`.
    std::optional<int> to;
  };

  struct Place {
    int visits = 0;
    std::map<int, Exit> exits;  // By main control.
  };

  std::vector<Place> places_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_PLACE_MAP_H_
