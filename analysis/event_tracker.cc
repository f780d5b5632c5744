#include "analysis/event_tracker.h"

#include <algorithm>
#include <span>
#include <utility>

#include "analysis/features.h"
#include "analysis/region.h"

namespace glitchwatch {

namespace {

// A longer event's curve shows this much of its start.
constexpr size_t kLongestCurve = 1024;

}  // namespace

void Extend(Event& event, const Score& score) {
  event.last_frame = score.frame;
  event.end_time = score.time;
  if (score.regularity >= event.min_regularity) return;
  event.min_regularity = score.regularity;
  event.worst_frame = score.frame;
  if (score.embedding.empty()) return;  // A server sends what it saw only on request.
  event.region = HotRegion(score.heat_map);
  event.look = score.look;
  event.heat_map = score.heat_map;
  event.embedding = score.embedding;
}

void EventTracker::Add(Score score, const ResultCallback& emit) {
  const double open = score.warming_up ? thresholds_.open / 2 : thresholds_.open;
  const bool low = score.regularity < thresholds_.release;
  if (open_.has_value() && curve_.size() < kLongestCurve)
    curve_.push_back(static_cast<float>(score.regularity));
  if (open_.has_value() && low) {
    Extend(*open_, score);
  } else if (open_.has_value() && score.time - open_->end_time >= kQuietSeconds) {
    Flush(emit);
  } else if (!open_.has_value() && score.regularity < open) {
    Event& event = open_.emplace(Event{.inspector = std::string(kRegularityInspector),
                                       .first_frame = score.frame,
                                       .start_time = score.time});
    Extend(event, score);
    curve_ = {static_cast<float>(score.regularity)};
    event.curve = Resample(curve_, kEventCurveLength);
    emit(EventOpened{event});
  }
  emit(std::move(score));
}

void EventTracker::Flush(const ResultCallback& emit) {
  if (!open_.has_value()) return;
  curve_.resize(std::min<size_t>(curve_.size(), open_->last_frame - open_->first_frame + 1));
  open_->curve = Resample(curve_, kEventCurveLength);
  emit(EventClosed{*std::exchange(open_, std::nullopt)});
}

}  // namespace glitchwatch
