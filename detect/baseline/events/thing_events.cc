#include "detect/baseline/events/thing_events.h"

#include <algorithm>
#include <utility>

#include "detect/clustering/features.h"
#include "detect/events/baseline_words.h"
#include "detect/events/event_tracker.h"

namespace glitchwatch {
namespace {

bool IsMostly(int some, int all) { return 10 * some >= 8 * all; }

void KeepSamePlay(const PlayTracker& play, Thing& thing) {
  const auto [first, last] = play.same_play();
  std::erase_if(thing.glimpses, [&](const Glimpse& one) {
    return one.last.frame < first || one.first.frame > last ||
           (2 * one.waiting > one.frames && play.SlippedOver(one.first.time, one.last.time));
  });
  for (Glimpse& one : thing.glimpses) {
    const double seconds_each =
        (one.last.time - one.first.time) /
        std::max(1.0, static_cast<double>(one.last.frame - one.first.frame));
    for (FrameTime* end : {&one.first, &one.last}) {
      const int64_t within = std::clamp(end->frame, first, last);
      *end = {within, end->time + seconds_each * static_cast<double>(within - end->frame)};
    }
    one.worst_frame = std::clamp(one.worst_frame, first, last);
  }
}

// Things that were joined may have been in view together.
std::vector<Glimpse> OneAtATime(std::vector<Glimpse> glimpses) {
  std::vector<Glimpse> joined;
  for (Glimpse& next : glimpses) {
    if (joined.empty() || next.first.time - joined.back().last.time >= kQuietSeconds) {
      joined.push_back(std::move(next));
      continue;
    }
    Glimpse& open = joined.back();
    const FrameTime first = open.first;
    const FrameTime last = next.last.frame > open.last.frame ? next.last : open.last;
    if (next.change.weight > open.change.weight) open = std::move(next);
    std::tie(open.first, open.last) = std::pair(first, last);
  }
  return joined;
}

Event EventFor(const Glimpse& one) {
  const double severity = SeverityOf(one.change);
  return {.inspector = std::string(kBaselineInspector),
          .first_frame = one.first.frame,
          .last_frame = one.last.frame,
          .start_time = one.first.time,
          .end_time = one.last.time,
          .min_regularity = kNoRegularity,
          .severity = severity,
          .context = one.context != nullptr ? *one.context : Context(),
          .curve = std::vector(kEventCurveLength, static_cast<float>(1 - severity)),
          .worst_frame = one.worst_frame,
          .region = one.change.regions.front()};
}

}  // namespace

void ReportThings(std::vector<Thing> things, std::vector<Thing> tears, const PlayTracker& play,
                  const FindingCallback& emit) {
  for (Thing& thing : things) KeepSamePlay(play, thing);
  std::erase_if(things, [](const Thing& thing) { return thing.glimpses.empty(); });
  JoinThings(things);
  for (Thing& tear : tears) KeepSamePlay(play, tear);
  AddTears(std::move(tears), things);
  std::vector<std::pair<Event, Pictures>> events;
  for (Thing& thing : things) {
    std::vector<Glimpse> glimpses = OneAtATime(std::move(thing.glimpses));
    const Glimpse& worst = *std::ranges::max_element(
        glimpses, {}, [](const Glimpse& one) { return one.change.weight; });
    const Event shown = EventFor(worst);
    const std::string look =
        IsMostly(worst.stalled, worst.frames)
            ? "stood still where the approved run went on"
            : ChangeInWords(thing.verb(), shown.region, thing.pinned.has_value());
    const std::string description =
        thing.description
            .Finish(Description::Source::kApproved, shown, !worst.pictures.before.empty())
            .Text();
    for (Glimpse& one : glimpses) {
      Event event = EventFor(one);
      event.look = look;
      event.description = description;
      std::erase_if(one.pictures.frames,
                    [&event](const TimedJpeg& frame) { return frame.time > event.end_time; });
      for (TimedJpeg& frame : one.pictures.frames)
        frame.regularity = std::max(frame.regularity, 1 - event.severity);
      events.emplace_back(std::move(event), std::move(one.pictures));
    }
  }
  std::ranges::stable_sort(events, {}, [](const auto& one) { return one.first.first_frame; });
  for (auto& [event, pictures] : events) emit(std::move(event), std::move(pictures));
}

}  // namespace glitchwatch
