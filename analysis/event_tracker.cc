#include "analysis/event_tracker.h"

#include <utility>

#include "analysis/region.h"

namespace glitchwatch {

void Extend(Event& event, const Score& score) {
  event.last_frame = score.frame;
  event.end_time = score.time;
  if (score.regularity >= event.min_regularity) return;
  event.min_regularity = score.regularity;
  event.worst_frame = score.frame;
  if (score.heat_map.cells.empty()) return;
  event.region = HotRegion(score.heat_map);
  event.heat_map = score.heat_map;
  event.embedding = score.embedding;
}

void EventTracker::Add(Score score, const ResultCallback& emit) {
  const double open = score.warming_up ? thresholds_.open / 2 : thresholds_.open;
  const bool low = score.regularity < thresholds_.release;
  if (open_.has_value() && low) {
    Extend(*open_, score);
  } else if (open_.has_value() && score.time - open_->end_time >= kQuietSeconds) {
    Flush(emit);
  } else if (!open_.has_value() && score.regularity < open) {
    Event& event = open_.emplace(Event{.inspector = std::string(kRegularityInspector),
                                       .first_frame = score.frame,
                                       .start_time = score.time});
    Extend(event, score);
    emit(EventOpened{event});
  }
  emit(std::move(score));
}

void EventTracker::Flush(const ResultCallback& emit) {
  if (open_.has_value()) emit(EventClosed{*std::exchange(open_, std::nullopt)});
}

}  // namespace glitchwatch
