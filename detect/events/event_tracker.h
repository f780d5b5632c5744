#ifndef GLITCHWATCH_DETECT_EVENTS_EVENT_TRACKER_H_
#define GLITCHWATCH_DETECT_EVENTS_EVENT_TRACKER_H_

#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "frame/frame_stream.h"

namespace glitchwatch {

inline constexpr std::string_view kRegularityInspector = "regularity";
inline constexpr std::string_view kModelFitInspector = "model_fit";
// The looks of its events, when the model can tell.
inline constexpr std::string_view kNewPlaceLook = "a place that training never showed";
inline constexpr std::string_view kOtherGameLook = "another game or capture set-up";

// A recovery shorter than this does not end an event, so that a bug that flickers or leaves the
// view for a moment is one event.
inline constexpr double kQuietSeconds = 0.75;

// What an inspector makes of one frame.
struct Finding {
  enum class Level : uint8_t {
    kFine,
    kDoubtful,  // Keeps a streak going.
    kWrong,     // Starts one too.
  };

  Level level = Level::kFine;
  double severity = 0;  // From 0 to 1.
  std::string_view look;
  std::optional<Region> region = Region();  // If missing, it is where the heat map is hot.
  double least_seconds = 0;                 // The streak is an event once it has lasted this long.
  std::optional<HeatMap> heat_map;          // In place of the score's.
  bool prolongs_event = true;               // If not, it counts only until the streak is one.
  bool clears_streak = false;               // A streak that is no event yet was harmless.
};

// As a Finding's least_seconds: it keeps a streak going, and cannot make it an event.
inline constexpr double kUndecided = HUGE_VAL;

// With hysteresis: wrong below `open`, so that a one-frame bug is caught, and doubtful below
// `release`. A padded window is less reliable, and must fall below half of `open`.
Finding JudgeRegularity(const Score& score, const Thresholds& thresholds);

// Frames that one inspector found suspect, and that are an event or may become one.
struct Streak {
  Event event;  // Its curve has one value for each frame, and its embedding is a sum.
  bool confirmed = false;
  bool announced = false;
};

// Turns a streak's event into one as it is reported.
Event Summarised(Event event);

// Turns one inspector's findings into events.
class EventTracker {
 public:
  // A longer event's curve shows this much of its start.
  static constexpr size_t kLongestCurve = 128;

  struct Options {
    std::string inspector = std::string(kRegularityInspector);
    double quiet_seconds = kQuietSeconds;
    double normal_seconds = 0;  // No streak this short is an event, whatever its findings say.
    double hold_seconds = 0;  // An event is kept back for this long, in case it must be withdrawn.
  };

  // `streak` is an earlier tracker's streak(), to go on from.
  explicit EventTracker(Options options, std::optional<Streak> streak = std::nullopt)
      : options_(std::move(options)), streak_(std::move(streak)) {}

  // All the state there is.
  const std::optional<Streak>& streak() const { return streak_; }

  bool HasEvent() const { return streak_.has_value() && streak_->confirmed; }

  // Emits the opening or closing that this frame causes. `context` may be null.
  void Add(const Score& score, const Finding& finding, const Context* context,
           const ResultCallback& emit);

  // Ends the streak: the stream has ended or was cut.
  void Flush(const ResultCallback& emit);

  // Makes the streak an event, however short it is.
  void Confirm() { streak_->confirmed = true; }

  // Like Flush, but an event that was kept back is dropped.
  void Withdraw(const ResultCallback& emit);

 private:
  void Extend(const Score& score, const Finding& finding);
  void Announce(const ResultCallback& emit);

  Options options_;
  std::optional<Streak> streak_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_EVENTS_EVENT_TRACKER_H_
