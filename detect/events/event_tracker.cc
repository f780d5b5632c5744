#include "detect/events/event_tracker.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "detect/clustering/features.h"
#include "detect/events/region.h"
#include "models/scoring/evidence.h"

namespace glitchwatch {
namespace {

// Frame times are rounded, so a whole second can come out a hair short.
constexpr double kRounding = 1e-4;

}  // namespace

Finding JudgeRegularity(const Score& score, const Thresholds& thresholds) {
  if (!std::isless(score.regularity, thresholds.release)) return {};
  const bool wrong = score.regularity < (score.warming_up ? thresholds.open / 2 : thresholds.open);
  return {.level = wrong ? Finding::Level::kWrong : Finding::Level::kDoubtful,
          .severity = 1 - score.regularity,
          .look = score.look,
          .region = std::nullopt};
}

Event Summarised(Event event) {
  event.curve.resize(
      std::min<size_t>(event.curve.size() - 1, event.last_frame - event.first_frame) + 1);
  event.curve = Resample(event.curve, kEventCurveLength);
  event.embedding = Direction(event.embedding);
  return event;
}

void EventTracker::Extend(const Score& score, const Finding& finding) {
  Event& event = streak_->event;
  event.last_frame = score.frame;
  event.end_time = score.time;
  const bool by_network = !finding.region.has_value();
  const bool worse = !std::isgreaterequal(score.regularity, event.min_regularity) ||
                     score.frame == event.first_frame;
  event.min_regularity = std::fmin(event.min_regularity, score.regularity);
  if (by_network && !score.embedding.empty())
    Accumulate(event.embedding, score.embedding, score.regularity);

  // A rule's event is pictured by the frame that made it one.
  if (by_network ? worse : !streak_->confirmed) {
    event.worst_frame = score.frame;
    if (!finding.look.empty()) event.look = finding.look;  // One that only holds it has none.
    if (by_network) event.heat_map = finding.heat_map.value_or(score.heat_map);
    event.region = by_network ? HotRegion(event.heat_map) : *finding.region;
    if (by_network && score.evidence != nullptr) event.nearest_view = score.evidence->nearest_view;
  }
  event.severity = std::max(event.severity, finding.severity);
  streak_->confirmed |= score.time - event.start_time + kRounding >=
                        std::max(finding.least_seconds, options_.normal_seconds);
}

void EventTracker::Add(const Score& score, const Finding& finding, const Context* context,
                       const ResultCallback& emit) {
  if (streak_.has_value() && finding.clears_streak && !streak_->confirmed) streak_.reset();
  if (!streak_.has_value()) {
    if (finding.level != Finding::Level::kWrong) return;
    streak_ = {{.inspector = options_.inspector,
                .first_frame = score.frame,
                .start_time = score.time,
                .min_regularity = score.regularity,
                .context = context != nullptr ? *context : Context()}};
  }
  Event& event = streak_->event;
  // The frame that proves a bug may itself be fine.
  if (!finding.prolongs_event && finding.least_seconds == 0) {
    Confirm();
    event.severity = std::max(event.severity, finding.severity);
  }
  const bool suspect =
      finding.level != Finding::Level::kFine && (finding.prolongs_event || !streak_->confirmed);
  if (event.curve.size() < kLongestCurve) {
    event.curve.push_back(static_cast<float>(
        event.inspector == kRegularityInspector ? score.regularity : 1 - finding.severity));
  }
  if (suspect) Extend(score, finding);
  const bool held = streak_->confirmed && score.time - event.start_time < options_.hold_seconds;
  if (held) return;
  Announce(emit);
  if (!suspect && score.time - event.end_time >= options_.quiet_seconds) Flush(emit);
}

void EventTracker::Announce(const ResultCallback& emit) {
  if (streak_->confirmed && !std::exchange(streak_->announced, true))
    emit(EventOpened{Summarised(streak_->event)});
}

void EventTracker::Flush(const ResultCallback& emit) {
  if (streak_.has_value()) Announce(emit);
  Withdraw(emit);
}

void EventTracker::Withdraw(const ResultCallback& emit) {
  std::optional<Streak> ended = std::exchange(streak_, std::nullopt);
  if (ended.has_value() && ended->announced) emit(EventClosed{Summarised(std::move(ended->event))});
}

}  // namespace glitchwatch
