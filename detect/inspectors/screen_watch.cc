#include "detect/inspectors/screen_watch.h"

#include <algorithm>

namespace glitchwatch {
namespace {

// The network's window still holds a screen for about this long after it has gone.
constexpr double kLeastSettlingSeconds = 0.6;

}  // namespace

ScreenWatch::ScreenWatch(const Config& config, const WatchState& from)
    : config_(config),
      stuck_({.inspector = std::string(kStuckScreenInspector)},
             from.StreakOf(kStuckScreenInspector)),
      last_screen_time_(from.last_screen_time),
      on_screen_(from.on_screen) {}

ScreenWatch::Shown ScreenWatch::Add(const Score& score, const Observation& frame,
                                    const Image* previous, const ResultCallback& emit) {
  const Screen* screen = frame.showing == Showing::kPlay
                             ? Screen::Find(config_.screens, *frame.picture, previous, on_screen_)
                             : nullptr;
  on_screen_ = screen != nullptr || frame.showing == Showing::kLoading;
  Finding stuck;
  const std::string look =
      on_screen_ ? "stuck on " + (screen != nullptr ? screen->name() : "loading") : "";
  if (on_screen_) {
    stuck = {.level = Finding::Level::kWrong,
             .severity = 1,
             .look = look,
             .least_seconds =
                 screen != nullptr ? screen->longest_seconds() : config_.longest_loading_seconds};
    last_screen_time_ = score.time;
  }
  stuck_.Add(score, stuck, frame.context.get(), emit);
  const double settling =
      std::max(kLeastSettlingSeconds, config_.screens.empty() ? 0 : config_.fade_seconds);
  if (last_screen_time_.has_value() && score.time - *last_screen_time_ > settling)
    last_screen_time_.reset();
  if (on_screen_) return Shown::kScreen;
  return frame.showing == Showing::kPlay && !last_screen_time_.has_value() ? Shown::kPlay
                                                                           : Shown::kOther;
}

void ScreenWatch::Cut(const ResultCallback& emit) {
  stuck_.Flush(emit);
  last_screen_time_.reset();
  on_screen_ = false;
}

void ScreenWatch::Save(WatchState& state) const {
  state.last_screen_time = last_screen_time_;
  state.on_screen = on_screen_;
  state.Keep(stuck_);
}

}  // namespace glitchwatch
