#ifndef GLITCHWATCH_CAPTURE_EXPLORE_EFFECTS_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_EFFECTS_H_

#include <span>
#include <vector>

#include "capture/explore/controls.h"
#include "capture/explore/places.h"
#include "capture/explore/steering.h"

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

  // Whether the step seems to have moved the player. `from` is the place where it began.
  bool GotOn(const Step& step, int from, const PlaceSeen& seen) const;
  // `second` is what has been held now and then, if not in this very step.
  void Learn(const Step& step, int second, const PlaceSeen& seen, bool got_on);

  Camera camera() const { return camera_; }
  // Whether it is a find, and not a known scene in which something small is elsewhere.
  bool IsFind(const PlaceSeen& seen) const;
  // From 0 to 1: how well it may serve to get about, with the benefit of any doubt.
  float Use(int control) const { return effects_[control].use; }
  // Whether it is known to move the player or the view.
  bool Steers(int control) const { return steering_.PushOf(control).IsSure(); }
  // Whether it is known to get the player far, if it is held for long.
  bool Travels(int control) const;
  // 1 if the two go the same way, and -1 if one undoes the other.
  float Agreement(int control, int other) const;
  // What a step is expected to find, from 0 to 1, with it as the main control, or as the second,
  // which may be kNoControl.
  float Yield(int control) const { return effects_[control].as_main.Value(); }
  float Help(int control) const {
    return (control == kNoControl ? alone_ : effects_[control].as_second).Value();
  }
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
    Estimate as_main, as_second, moves_camera, advance;
    int steps_with_camera = 0;
    Estimate slide;  // How fast it slides the picture sideways.
    float found = 0;
    float use = 1;
    bool advances = false;
  };

  bool SeemsToAdvance(int control) const;
  float PushAtBest(int control) const;
  void Reconsider();
  float Worth(const Step& step, const PlaceSeen& seen, bool got_on) const;

  const std::span<const Control> controls_;
  Steering steering_;
  Camera camera_ = Camera::kFixed;
  std::vector<Effect> effects_;
  Estimate alone_ = {0.5F};
  float turn_speed_ = 12;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_EFFECTS_H_
