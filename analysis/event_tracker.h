#ifndef GLITCHWATCH_ANALYSIS_EVENT_TRACKER_H_
#define GLITCHWATCH_ANALYSIS_EVENT_TRACKER_H_

#include <optional>
#include <string_view>
#include <utility>

#include "frame/frame_stream.h"
#include "frame/result.h"

namespace glitchwatch {

inline constexpr std::string_view kRegularityInspector = "regularity";

// Makes the score's frame the event's last and, if it is the lowest yet, its worst.
void Extend(Event& event, const Score& score);

// Turns an event as EventTracker::open() has it into one as it is reported.
void Summarise(Event& event);

// Turns scores into events, with hysteresis. One frame below `open` opens an event, so a one-frame
// bug is caught. The event goes on through frames below `release`, and through quiet spells
// shorter than kQuietSeconds, so a bug that flickers or leaves the view for a moment is one event.
// A padded window is less reliable, so a frame that is warming up must fall below half of `open`.
class EventTracker {
 public:
  static constexpr double kQuietSeconds = 0.75;

  // A longer event's curve shows this much of its start.
  static constexpr size_t kLongestCurve = 128;

  // `open` is an earlier tracker's open(), to go on from.
  explicit EventTracker(const Thresholds& thresholds, std::optional<Event> open = std::nullopt)
      : thresholds_(thresholds), open_(std::move(open)) {}

  // All the state there is. Its curve has one value for each frame, and its embedding is a sum.
  const std::optional<Event>& open() const { return open_; }

  // Passes on the score, after the opening or closing of an event that it causes.
  void Add(Score score, const ResultCallback& emit);
  // Closes the open event, if any: the stream has ended or was cut.
  void Flush(const ResultCallback& emit);

 private:
  Thresholds thresholds_;
  std::optional<Event> open_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_ANALYSIS_EVENT_TRACKER_H_
