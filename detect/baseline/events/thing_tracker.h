#ifndef GLITCHWATCH_DETECT_BASELINE_EVENTS_THING_TRACKER_H_
#define GLITCHWATCH_DETECT_BASELINE_EVENTS_THING_TRACKER_H_

#include <cmath>
#include <deque>
#include <optional>
#include <vector>

#include "detect/baseline/events/persistence.h"
#include "detect/baseline/events/thing.h"
#include "detect/baseline/leftovers.h"

namespace glitchwatch {

// Follows each thing that differs from the approved run and lasts, through one run. Its memory is
// bounded.
class ThingTracker {
 public:
  enum class Judging : uint8_t {
    kExact,
    kLoose,
    kLooseAndNoisy,  // The test is known to differ from itself.
    kTears,          // Of a loose test.
  };

  // If it only `learns`, it finds no things, and all that would be one is noise.
  ThingTracker(Judging judging, bool learns);

  // Call with every frame. `left` is null for one that is not judged. While `astray`, play may have
  // gone another way, so nothing is learned of what a thing looks like.
  void Add(const Match& match, const Leftover* left, bool astray);

  // The things, not yet joined.
  std::vector<Thing> Finish();

  // What came near to being a thing, up to the first that was one.
  const Noise& seen() const { return seen_; }

 private:
  // A thing, with its glimpse that has not ended.
  struct Followed {
    Thing thing;
    struct Open {
      Glimpse glimpse;
      ComparisonReel reel;
      Match worst;  // With the thing's own change and excess.
    };
    std::optional<Open> open;
    std::vector<cv::Rect> boxes;  // Where it was last.
    double described_at = -HUGE_VAL;
  };

  struct SpotsOfAThing {
    std::vector<Spot> spots;
    Shift shift;
  };

  bool IsLoose() const { return judging_ != Judging::kExact; }
  double EvidenceOf(const Match& match, const Spot& spot) const;
  size_t PinnedThing(const cv::Rect& box, const Shift& shift);
  size_t ThingInTheScene(const Spot& spot, const Shift& shift, bool astray);
  size_t NewOrLikest(const Shift& shift);
  void Extend(Followed& followed, const Match& match, const Leftover& left, SpotsOfAThing found,
              const cv::Mat& since, bool astray);
  static void Describe(Followed& followed, const Match& shown, const Leftover& left,
                       const Spot& greatest);
  void End(Followed& followed);

  const Judging judging_;
  const bool learns_;
  Persistence persistence_;
  ComparisonReel lead_in_;
  std::deque<FrameTime> recent_;  // As far back as a glimpse can have begun.
  std::vector<Followed> things_;
  int ended_ = 0;
  Noise seen_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_EVENTS_THING_TRACKER_H_
