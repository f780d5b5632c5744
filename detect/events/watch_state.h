#ifndef GLITCHWATCH_DETECT_EVENTS_WATCH_STATE_H_
#define GLITCHWATCH_DETECT_EVENTS_WATCH_STATE_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "detect/events/event_tracker.h"

namespace glitchwatch {

// All that the inspectors of one stream know, so that another server can go on from it.
struct WatchState {
  std::map<std::string, std::vector<double>> memories;  // By inspector.
  std::vector<Streak> streaks;
  std::optional<double> last_screen_time;  // When a screen that is not play last showed,
  bool on_screen = false;                  // and whether it still does.

  // Each is empty if it has none of that name.
  std::vector<double> MemoryOf(std::string_view name) const {
    const auto memory = memories.find(std::string(name));
    return memory == memories.end() ? std::vector<double>() : memory->second;
  }
  std::optional<Streak> StreakOf(std::string_view inspector) const {
    for (const Streak& streak : streaks) {
      if (streak.event.inspector == inspector) return streak;
    }
    return std::nullopt;
  }

  void Keep(std::string_view name, std::vector<double> memory) {
    if (!memory.empty()) memories[std::string(name)] = std::move(memory);
  }
  void Keep(const EventTracker& tracker) {
    if (tracker.streak().has_value()) streaks.push_back(*tracker.streak());
  }
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_EVENTS_WATCH_STATE_H_
