#ifndef GLITCHWATCH_CAPTURE_SHOTS_SETTLING_H_
#define GLITCHWATCH_CAPTURE_SHOTS_SETTLING_H_

#include "frame/pixels.h"

namespace glitchwatch {

// The longest that a screen is given to settle, by the game's clock.
inline constexpr double kSecondsToSettle = 2;

// Chooses the picture of a shot from the frames that follow the game's request. It is the first
// that stands still. Failing that, it is the last of a stretch in which only something small moved,
// such as a spinner, and failing that the first frame.
class Settling {
 public:
  Settling(Image first, double time);

  // Returns whether the choice is final, after which it must not be called again.
  bool Add(Image frame, double time);

  // The choice so far.
  const Image& picture() const { return quiet_.steps > 0 ? latest_ : first_; }
  double time() const { return quiet_.steps > 0 ? latest_time_ : start_; }
  // Whether nothing had moved in that picture since the frame before.
  bool stood_still() const { return still_.steps > 0; }

 private:
  // The frames up to the latest in which little or nothing changed.
  struct Stretch {
    double since = 0;
    int steps = 0;

    bool HasLasted(double time) const;
  };

  const Image first_;
  const double start_;
  Image latest_;
  double latest_time_;
  Stretch still_, quiet_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_SHOTS_SETTLING_H_
