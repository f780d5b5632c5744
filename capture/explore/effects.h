#ifndef GLITCHWATCH_CAPTURE_EXPLORE_EFFECTS_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_EFFECTS_H_

#include <span>
#include <vector>

#include "capture/explore/controls.h"
#include "capture/explore/places.h"

namespace glitchwatch {

// What each control does in this game, as far as the pictures have shown.
class Effects {
 public:
  // How the game shows that the player gets somewhere.
  enum class Camera : uint8_t {
    kFixed,      // Something moves in the picture, or the whole of it is replaced.
    kScrolling,  // The picture slides.
    kAdvancing,  // The picture grows, and to slide it is only to look around.
  };

  explicit Effects(std::span<const Control> controls);

  // `went_on` is whether the step led to another place, or moved the camera.
  void Learn(const Step& step, const PlaceSeen& seen, bool went_on);

  Camera camera() const;
  // Whether it is a find, and not a known scene in which something small is elsewhere.
  bool IsFind(const PlaceSeen& seen) const;
  // Whether to hold it for long may get the player far.
  bool Travels(int control) const;
  // What a step is expected to find, from 0 to 1, with it as the main control or as the second.
  float Yield(int control) const { return effects_[control].as_main.Value(); }
  float Help(int control) const { return effects_[control].as_second.Value(); }
  float found_with(int control) const { return effects_[control].found; }
  // Pixels a frame, at which the mouse turns the view by a useful amount in a step.
  int turn_speed() const { return static_cast<int>(turn_speed_); }

 private:
  // A mean that starts from a guess, and forgets, since a game changes from its menu to its play.
  struct Estimate {
    float guess = 0;
    float sum = 0;
    float count = 0;

    void Add(float value);
    float Value() const;
  };

  struct Effect {
    Estimate as_main, as_second, advance;
    float found = 0;
  };

  bool Advances(int control) const;
  float Worth(const Step& step, const PlaceSeen& seen, bool went_on) const;

  const std::span<const Control> controls_;
  std::vector<Effect> effects_;
  Estimate camera_moves_;  // Among the steps that went on.
  float turn_speed_ = 12;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_EFFECTS_H_
