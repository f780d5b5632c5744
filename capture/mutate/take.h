#ifndef GLITCHWATCH_CAPTURE_MUTATE_TAKE_H_
#define GLITCHWATCH_CAPTURE_MUTATE_TAKE_H_

#include <deque>
#include <optional>
#include <vector>

#include "capture/mutate/chooser.h"
#include "capture/mutate/fault_set.h"
#include "capture/mutate/stage.h"

namespace glitchwatch {

inline constexpr int64_t kStretchSeconds = 6;

// What is drawn at each moment of one run, and what becomes of the pictures.
//
// The second lane tries a new mutation 15 times a second, with a control now and then. Each that
// shows is a still to learn from. Play is cut into stretches, and each makes two clips to be tested
// on, from mutations that have just shown: one is in the first lane throughout, as in a broken
// build, and one has the second lane for the middle third.
class Take {
 public:
  // `chooser` and `set` must outlive it.
  Take(int rate, MutationChooser& chooser, FaultSet& set);

  // Call by turns.
  Orders Plan();
  absl::Status Keep(const DrawnMoment& moment);
  // A stretch that is cut short is kept if enough of it showed.
  absl::Status Finish(size_t replay);

  // It is between stretches, and has been long enough for one.
  bool has_had_a_stretch() const;
  bool trusted() const { return labeller_.trusted(); }
  // Of the latest controls in a row, how many were not exact, and how many were lost.
  int inexact_controls() const { return inexact_controls_; }
  int lost_controls() const { return lost_controls_; }

 private:
  enum class Use : uint8_t { kNone, kControl, kTrial, kClip };

  struct Trial {
    GwMutation mutation;
    FaultStill still;
  };

  struct Stretch {
    Stretch(const std::filesystem::path& folder, int rate)
        : twin(folder, rate), clips{{{folder, rate}, {folder, rate}}} {}

    PendingVideo twin;
    // Each lane's: the lasting fault, and the passing one.
    std::array<PendingClip, kLanes> clips;
    Orders mutations;
    bool trusted = true;
  };

  // Takes it out of those that are learned from.
  std::optional<GwMutation> TakeTrialForClip(size_t lane);
  void PlanSecondLane();
  void KeepControl(const Image& picture);
  void KeepTrial(const GwMutation& mutation, const Image& picture, const Image& clean);
  absl::Status KeepInStretch(const DrawnMoment& moment);
  absl::Status SaveTrials(size_t spared);
  absl::Status EndStretch();

  const int rate_;
  MutationChooser& chooser_;
  FaultSet& set_;
  Labeller labeller_;
  PendingVideo clean_play_;
  std::vector<GwThing> things_;
  Orders orders_;
  std::array<Use, kLanes> uses_ = {};
  int64_t turns_ = 0;            // Of the second lane.
  std::vector<Trial> unproven_;  // They showed, and no control has come since.
  std::deque<Trial> trials_;     // The latest that showed.
  std::optional<Stretch> stretch_;
  int inexact_controls_ = 0;
  int lost_controls_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_MUTATE_TAKE_H_
