#ifndef GLITCHWATCH_CAPTURE_EXPLORE_EXPEDITION_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_EXPEDITION_H_

#include <map>
#include <memory>
#include <vector>

#include "capture/explore/coverage.h"
#include "capture/explore/explorer.h"
#include "capture/explore/step_pilot.h"
#include "capture/explore/trail.h"
#include "detect/inspectors/screens.h"

namespace glitchwatch {

// Spends the seconds of play over runs of the game, as "First return, then explore" (Ecoffet et
// al.) does: when a run is stuck or over, the next plays an old trail up to a promising place, and
// explores from there. Returning is play too, and counts.
class Expedition {
 public:
  struct Options {
    double seconds = 0;
    uint64_t seed = 1;
    int rate = 30;
    std::vector<Screen> screens;         // They are not play, and nor is a blank picture,
    double longest_screen_seconds = 60;  // for up to this long in all in one run.
    bool one_run = false;  // It cannot start the game again, so it never gives a run up.
  };

  Expedition(std::vector<Control> controls, Options options);

  bool has_time_left() const;
  // The pilot must not outlive this.
  std::shared_ptr<Pilot> BeginRun();
  // How wrong a frame of that run looked, from 0 to 1. It is likelier to go back to such places.
  void Suspect(int64_t frame, float wrongness);
  void EndRun(bool game_ended);

  const std::vector<Trail>& trails() const { return trails_; }
  // The step of a trail in which a frame falls, which is the first for a frame before it.
  size_t StepAt(const Trail& trail, int64_t frame) const;
  // A small set of trails that between them show every find, with all of those that are `needed`.
  std::vector<bool> TrailsToKeep(std::vector<bool> needed) const;
  const PlaceCoverage& coverage() const { return coverage_; }
  const Explorer& explorer() const { return explorer_; }
  // How many returns led elsewhere than they had before.
  int missed_returns() const { return missed_returns_; }

 private:
  // The shortest known way to a find.
  struct Way {
    size_t trail = 0;
    size_t steps = 0;
    int scene = 0;
    int returns = 0;
    float wrongness = 0;
  };

  void ChooseReturn();
  std::optional<Step> NextStep(const StepPictures& pictures);
  void Note(const PlaceSeen& seen);
  double SecondsStill() const { return Seconds(trails_.back().steps.size() - last_move_); }
  bool IsRunOver() const;
  double Seconds(size_t steps) const;

  const Options options_;
  Explorer explorer_;
  Random random_;
  std::vector<Trail> trails_;
  std::map<int, Way> ways_;  // By place.
  PlaceCoverage coverage_;
  size_t played_steps_ = 0;
  int good_returns_ = 0;
  int missed_returns_ = 0;

  // Of this run. The last three count steps.
  std::shared_ptr<StepPilot> pilot_;
  std::vector<Step> way_back_;
  int goal_scene_ = 0;
  size_t last_find_ = 0;
  size_t last_move_ = 0;
  size_t uncounted_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_EXPEDITION_H_
