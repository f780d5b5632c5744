#ifndef GLITCHWATCH_EVAL_METRICS_STRETCHES_H_
#define GLITCHWATCH_EVAL_METRICS_STRETCHES_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "eval/scored_clip.h"
#include "frame/frame_stream.h"
#include "frame/result.h"

namespace glitchwatch {

// One showing of a bug: a run of buggy frames, joined across short gaps.
struct Stretch {
  int64_t first = 0;
  int64_t last = 0;
  std::optional<double> share;  // The mean over its buggy frames.
  bool caught = false;
  std::optional<double> delay_seconds;
};

// The events of the inspector `regularity` alone, with these thresholds.
std::vector<Event> FindEvents(const ScoredClip& clip, const Thresholds& thresholds);

// What a scan with these thresholds would report, in the order of first frames. They must be no
// stricter than the clip was scored at. At a higher rate, the further events that the scores alone
// give are added to those that it had.
std::vector<ScoredEvent> ReportedEvents(const ScoredClip& clip, const Thresholds& thresholds);

// A lasting fault is one stretch, which a bug event of any length catches if it is in the right
// place. So is a clip with no frame labels, which any bug event catches.
std::vector<Stretch> FindStretches(const ScoredClip& clip, std::span<const ScoredEvent> events);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_EVAL_METRICS_STRETCHES_H_
