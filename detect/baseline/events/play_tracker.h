#ifndef GLITCHWATCH_DETECT_BASELINE_EVENTS_PLAY_TRACKER_H_
#define GLITCHWATCH_DETECT_BASELINE_EVENTS_PLAY_TRACKER_H_

#include <deque>
#include <optional>

#include "detect/baseline/events/finding.h"
#include "detect/baseline/events/review_pictures.h"

namespace glitchwatch {

// Follows whether tonight's run is the same play as the approved one, and reports where it is not.
// A stretch of frames that differ is judged once it has ended, since only what follows tells a bug
// from an early start or from other play.
class PlayTracker {
 public:
  explicit PlayTracker(FindingCallback emit) : emit_(std::move(emit)) {}

  void Add(const Match& match);
  // Play has gone another way, and later frames need not be added.
  bool drifted() const { return drifted_; }

  // It may have.
  bool astray() const { return stretch_.has_value() && stretch_->lost.has_value(); }

  // `seconds_left` is how much of the approved run was never reached.
  Coverage Finish(double seconds_left);

  // Once it has finished: the frames that are the approved run's play, if any.
  FrameRange same_play() const { return same_play_; }
  // Whether the two runs took unlike times over that stretch, as they do over a loading screen.
  bool SlippedOver(double from, double to) const;

 private:
  struct Stretch {
    Match first;
    Match last;
    double slip = 0;
    int64_t compared = 0;       // Up to its last frame.
    int64_t frames = 0;         // That differ, and of those,
    int64_t outside = 0;        // how many are outside the approved run.
    std::optional<Match> lost;  // Since when it has been mostly out of step,
    double lost_seconds = 0;    // and for how much of that time.
  };

  // Returns how far the two runs' times have moved apart lately.
  double NoteSlip(const Match& match);
  bool Ends(const Match& match, bool suspect) const;
  void Extend(const Match& match);
  void Close(bool resumed);
  void ReportDrift(std::string look, const Match& first, const Match& last, const Match& shown);
  void ReportOutside(const Match& first, const Match& last, bool early);

  const FindingCallback emit_;
  Coverage coverage_;
  FrameRange same_play_ = {0, INT64_MAX};
  std::optional<Stretch> stretch_;
  std::optional<Match> latest_;
  std::optional<Match> overrun_;                 // The first frame past the approved run's end.
  std::deque<std::pair<double, double>> slips_;  // Recent ones, each after its time.
  int64_t compared_before_stretch_ = 0;
  int64_t same_frames_ = 0;
  double compared_seconds_ = 0;
  double skipped_seconds_ = 0;
  bool drifted_ = false;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_EVENTS_PLAY_TRACKER_H_
