#ifndef GLITCHWATCH_CAPTURE_EXPLORE_EXPLORER_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_EXPLORER_H_

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/random.h"
#include "capture/explore/effects.h"
#include "capture/explore/endings.h"
#include "capture/explore/place_map.h"

namespace glitchwatch {

// Chooses each step of play from the game's pictures, and remembers from one run to the next.
//
// It plays in legs. A leg holds one control for as long as that finds new places, and for a time of
// heavy-tailed length beyond, as in "Temporally-Extended e-Greedy Exploration" (Dabney et al.). The
// next control is one that has found much and has not been tried here. On known ground it sets out
// on journeys, by steps that it knows, to places where little has been tried. Now and then it
// glances at the screens that a key opens and closes, since people do, and a model must know them.
class Explorer {
 public:
  // Escape quits some games, so it does not glance if there will be no second run.
  Explorer(std::vector<Control> controls, uint64_t seed, bool one_run);
  Explorer(const Explorer&) = delete;
  Explorer& operator=(const Explorer&) = delete;

  // Call before each step. Valid until the next call.
  const PlaceSeen& Look(const StepPictures& pictures);
  // After a look, one of these two: a step of its own, or one that leads back along an old route.
  Step Choose();
  void Retrace(const Step& step);
  void EndRun(bool game_ended);

  // How much there may be left to find from a place.
  float Promise(int place) const;
  std::span<const Control> controls() const { return controls_; }
  const Effects& effects() const { return effects_; }

 private:
  struct Leg {
    int main = kNoControl;
    int second = kNoControl;
    int beat = 3;  // The second control is let go once in so many steps.
    int steps = 0;
    int most_steps = 0;
    int patience = 0;  // For how many steps it goes on with no find,
    int waited = 0;    // and how many it has had.
    int stalls = 0;    // Steps in a row that did not get the player on,
    int progress = 0;  // and all those that did.
    int rescues = 0;
    std::set<int> shown;  // Scenes, or places under a fixed camera,
    int circling = 0;     // and steps since the last that was not among them.
  };

  struct Journey {
    int goal = 0;
    int steps_left = 0;
    int stalls = 0;
  };

  void Review(int from);
  bool GoesOn(Leg& leg);
  bool MayMove(int control) const;
  int MostStalls() const;
  void EndLeg();
  void BeginLeg();
  float WeightByUse(int control) const;
  float WeightInDoubt(int control) const;
  int ChooseSecond(int main, bool or_none);
  Step StepOf(Leg& leg);
  void BeginGlance();
  void BeginJourney();
  std::optional<Step> StepOfJourney();
  float Appeal(int control) const;
  float Untried(int place, int control) const;
  bool Allows(int control, std::optional<Step::Aim> aim = {}) const;

  const std::vector<Control> controls_;
  const bool glances_;
  Random random_;
  Places places_;
  Effects effects_{controls_};
  PlaceMap map_;
  Endings endings_{controls_};
  std::map<int, std::vector<Step::Aim>> clicks_;  // By scene.
  int steps_since_glance_ = 0;

  // Of this run.
  PlaceSeen seen_;
  std::optional<Step> chosen_;  // The step that is being played, if it is its own.
  std::optional<Leg> leg_;
  std::optional<Journey> journey_;
  std::deque<Step> glance_;    // What is left of it. Nothing is learned from these steps.
  std::vector<float> lately_;  // By control: near 1 if it was just held, and fading.
  int blocked_ = kNoControl;   // Of the last leg, if it stalled.
  int failed_legs_ = 0;        // In a row.
  int steps_since_find_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_EXPLORER_H_
