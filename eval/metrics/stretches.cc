#include "eval/metrics/stretches.h"

#include <algorithm>

#include "detect/events/event_tracker.h"
#include "detect/events/unfit_time.h"

namespace glitchwatch {
namespace {

constexpr int64_t kLongestGap = 35;
constexpr int64_t kFramesAfter = 10;
// An event that never ends would otherwise catch everything. A longer stretch earns a longer one.
constexpr double kLongestEventSeconds = 5;
constexpr double kUsualStretchSeconds = 2;

void Judge(const ScoredClip& clip, std::span<const ScoredEvent> events, Stretch& stretch) {
  const double start = clip.frames[stretch.first].time;
  const double longest = kLongestEventSeconds + std::max(0.0, clip.frames[stretch.last].time -
                                                                  start - kUsualStretchSeconds);
  for (const ScoredEvent& event : events) {
    if (event.first_frame > stretch.last + kFramesAfter) return;
    if (event.last_frame < stretch.first || !event.IsBug()) continue;
    const double opened = clip.frames[event.first_frame].time;
    if (clip.IsLasting() ? !event.in_place : clip.frames[event.last_frame].time - opened > longest)
      continue;
    stretch.caught = true;
    stretch.delay_seconds = std::max(0.0, opened - start);
    return;
  }
}

bool MostlyUnfit(const ScoredClip& clip) {
  const auto first = std::ranges::find_if_not(clip.events, &ScoredEvent::IsBug);
  if (first == clip.events.end()) return false;
  UnfitTime unfit_time = {.new_place = first->new_place};
  for (const ScoredEvent& event : clip.events) {
    if (!event.IsBug())
      unfit_time.seconds +=
          clip.frames[event.last_frame].time - clip.frames[event.first_frame].time;
  }
  return unfit_time.VoidsFindingsOf(clip.frames.back().time - clip.frames.front().time);
}

}  // namespace

std::vector<Event> FindEvents(const ScoredClip& clip, const Thresholds& thresholds) {
  std::vector<Event> events;
  const ResultCallback keep = [&events](const Result& result) {
    if (const auto* closed = std::get_if<EventClosed>(&result)) events.push_back(closed->event);
  };
  EventTracker tracker({});
  int64_t index = 0;
  for (const ScoredFrame& frame : clip.frames) {
    const Score score = {.frame = index++,
                         .time = frame.time,
                         .regularity = frame.regularity,
                         .warming_up = frame.warming_up};
    tracker.Add(score, JudgeRegularity(score, thresholds), nullptr, keep);
  }

  tracker.Flush(keep);
  return events;
}

std::vector<ScoredEvent> ReportedEvents(const ScoredClip& clip, const Thresholds& thresholds) {
  std::vector<ScoredEvent> events = clip.events;
  const bool again = clip.false_alarms_per_hour != thresholds.false_alarms_per_hour;
  const bool unfit = MostlyUnfit(clip);
  if (unfit) {
    std::erase_if(events,
                  [](const ScoredEvent& event) { return event.inspector == kRegularityInspector; });
  }
  if (again && !unfit) {
    for (const Event& event : FindEvents(clip, thresholds)) {
      const bool known = std::ranges::any_of(clip.events, [&](const ScoredEvent& one) {
        return one.inspector == event.inspector && one.first_frame <= event.last_frame &&
               one.last_frame >= event.first_frame;
      });
      if (known) continue;
      const ScoredFrame& worst = clip.frames[event.worst_frame];
      events.push_back({event.inspector, event.first_frame, event.last_frame,
                        worst.located.value_or(worst.bug)});
    }
  }
  std::ranges::stable_sort(events, {}, &ScoredEvent::first_frame);
  return events;
}

std::vector<Stretch> FindStretches(const ScoredClip& clip, std::span<const ScoredEvent> events) {
  if (!clip.frames_labelled) {
    return {{.last = std::ssize(clip.frames) - 1,
             .caught = std::ranges::any_of(events, &ScoredEvent::IsBug)}};
  }
  std::vector<Stretch> stretches;
  int shares = 0;
  for (int64_t i = 0; i < std::ssize(clip.frames); ++i) {
    const ScoredFrame& frame = clip.frames[i];
    if (!frame.bug) continue;
    if (stretches.empty() || (!clip.IsLasting() && i - stretches.back().last - 1 > kLongestGap)) {
      stretches.push_back({.first = i});
      shares = 0;
    }
    Stretch& stretch = stretches.back();
    stretch.last = i;
    if (!frame.share.has_value()) continue;
    const double mean = stretch.share.value_or(0);
    stretch.share = mean + (*frame.share - mean) / ++shares;
  }
  for (Stretch& stretch : stretches) Judge(clip, events, stretch);
  return stretches;
}

}  // namespace glitchwatch
