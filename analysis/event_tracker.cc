#include "analysis/event_tracker.h"

#include <algorithm>
#include <span>
#include <utility>

#include "analysis/features.h"
#include "analysis/region.h"

namespace glitchwatch {

void Extend(Event& event, const Score& score) {
  event.last_frame = score.frame;
  event.end_time = score.time;
  // A server sends what it saw only on request.
  if (!score.embedding.empty()) Accumulate(event.embedding, score.embedding, score.regularity);
  if (score.regularity >= event.min_regularity) return;
  event.min_regularity = score.regularity;
  event.worst_frame = score.frame;
  if (score.embedding.empty()) return;
  event.region = HotRegion(score.heat_map);
  event.look = score.look;
  event.heat_map = score.heat_map;
}

void Summarise(Event& event) {
  event.curve.resize(
      std::min<size_t>(event.curve.size() - 1, event.last_frame - event.first_frame) + 1);
  event.curve = Resample(event.curve, kEventCurveLength);
  event.embedding = Direction(event.embedding);
}

void EventTracker::Add(Score score, const ResultCallback& emit) {
  const double open = score.warming_up ? thresholds_.open / 2 : thresholds_.open;
  const bool low = score.regularity < thresholds_.release;
  if (open_.has_value() && open_->curve.size() < kLongestCurve)
    open_->curve.push_back(static_cast<float>(score.regularity));
  if (open_.has_value() && low) {
    Extend(*open_, score);
  } else if (open_.has_value() && score.time - open_->end_time >= kQuietSeconds) {
    Flush(emit);
  } else if (!open_.has_value() && score.regularity < open) {
    Event& event = open_.emplace(Event{.inspector = std::string(kRegularityInspector),
                                       .first_frame = score.frame,
                                       .start_time = score.time});
    Extend(event, score);
    event.curve = {static_cast<float>(score.regularity)};
    EventOpened opened = {event};
    Summarise(opened.event);
    emit(std::move(opened));
  }
  emit(std::move(score));
}

void EventTracker::Flush(const ResultCallback& emit) {
  if (!open_.has_value()) return;
  Summarise(*open_);
  emit(EventClosed{*std::exchange(open_, std::nullopt)});
}

}  // namespace glitchwatch
