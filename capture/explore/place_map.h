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

  void Visit(int place);
  // Both have been visited.
  void AddStep(int from, const Step& step, int to);

  int visits(int place) const { return places_[place].visits; }
  int Tries(int place, int control) const;
  // The nearest places that known steps lead to, the nearest first.
  std::vector<Reached> Around(int place) const;

 private:
  struct Exit {
    int tries = 0;
    Step step;  // The last one, which led to `to`.
    int to = 0;
  };

  struct Place {
    int visits = 0;
    std::map<int, Exit> exits;  // By main control.
  };

  std::vector<Place> places_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_PLACE_MAP_H_
