#ifndef GLITCHWATCH_DETECT_INSPECTORS_SCREEN_WATCH_H_
#define GLITCHWATCH_DETECT_INSPECTORS_SCREEN_WATCH_H_

#include <optional>

#include "detect/events/watch_state.h"
#include "detect/inspectors/config.h"
#include "detect/inspectors/observation.h"

namespace glitchwatch {

inline constexpr std::string_view kStuckScreenInspector = "stuck_screen";

// Tells one stream's play from its menus, loading and skipped frames, and reports a screen that
// stays for too long.
class ScreenWatch {
 public:
  enum class Shown : uint8_t {
    kPlay,
    kScreen,  // What was found just before it was its fade.
    kOther,   // Skipped, or just after a screen.
  };

  // `config` must outlive it.
  ScreenWatch(const Config& config, const WatchState& from);

  // `previous` may be null.
  Shown Add(const Score& score, const Observation& frame, const Image* previous,
            const ResultCallback& emit);
  void Cut(const ResultCallback& emit);
  void Save(WatchState& state) const;

 private:
  const Config& config_;
  EventTracker stuck_;
  std::optional<double> last_screen_time_;
  bool on_screen_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_SCREEN_WATCH_H_
