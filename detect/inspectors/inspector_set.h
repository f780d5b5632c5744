#ifndef GLITCHWATCH_DETECT_INSPECTORS_INSPECTOR_SET_H_
#define GLITCHWATCH_DETECT_INSPECTORS_INSPECTOR_SET_H_

#include <memory>
#include <vector>

#include "detect/events/watch_state.h"
#include "detect/inspectors/config.h"

namespace glitchwatch {

inline constexpr std::string_view kStuckScreenInspector = "stuck_screen";

// What an InspectorSet needs of a frame, kept until its score is known.
struct Observation {
  std::shared_ptr<const Image> picture;  // At the model's size.
  Showing showing = Showing::kPlay;
  std::optional<Sound> sound;
  std::optional<Image> shadowed, unshadowed;
  std::shared_ptr<const Context> context;

  static Observation Of(const Frame& frame, std::shared_ptr<const Image> picture);
};

// The inspectors of one stream. It shows each frame of play to all of them, and turns what they
// find into events. One thread at a time may call it.
class InspectorSet {
 public:
  // `config` and `allowances` must outlive it.
  InspectorSet(const Config& config, const Allowances& allowances, const Thresholds& thresholds,
               const WatchState& from = {}, Accumulator accumulator = {});

  // Emits the openings and closings that this frame causes, and then its score.
  void Add(Score score, const Observation& frame, const ResultCallback& emit);

  // Only notes the frame as the one before the next.
  void NotePrevious(const Observation& frame);

  // Closes every open event, and forgets the frames so far.
  void Cut(const ResultCallback& emit);

  WatchState State() const;

 private:
  struct Member {
    const Config::Named* named;
    InspectorState state;
    EventTracker tracker;
    double excused_seconds = 0;  // For the streak that is under way.
  };

  std::shared_ptr<const Image> Prepare(std::shared_ptr<const Image> picture) const;
  std::optional<bool> Unfit() const;
  void Excuse(Member& member, const Image& began_with, Finding& finding) const;
  void End(Member& member, const ResultCallback& emit) const;
  // Returns whether the frame is play.
  bool WatchScreens(const Score& score, const Observation& frame, const ResultCallback& emit);

  const Config& config_;
  const Allowances& allowances_;
  const Thresholds thresholds_;
  std::vector<Member> members_;
  Accumulator accumulator_;
  EventTracker stuck_;
  std::optional<double> last_screen_time_;
  bool on_screen_;
  std::shared_ptr<const Image> previous_;
  std::shared_ptr<const Image> previous_unmasked_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_INSPECTOR_SET_H_
