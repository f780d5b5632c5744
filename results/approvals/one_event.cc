#include "results/approvals/one_event.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "detect/events/event_tracker.h"
#include "results/report/baseline_use.h"

namespace glitchwatch {
namespace {

constexpr std::array<std::string_view, 7> kPictureInspectors = {
    "regularity", "model_fit", "blank", "frozen", "nearly_frozen", "flashing", "jagged_shadows"};

// A model's score depends on this many frames before its own.
constexpr int64_t kModelLagFrames = 15;

int64_t Overlap(FrameRange a, FrameRange b) {
  return std::max<int64_t>(0, std::min(a.last, b.last) - std::max(a.first, b.first) + 1);
}

void Absorb(const KeptEvent& other, KeptEvent& change) {
  if (std::ranges::count(change.also_seen_by, other.inspector) == 0)
    change.also_seen_by.push_back(other.inspector);
  change.severity = std::max(change.severity, other.severity);
  change.min_regularity = std::fmin(change.min_regularity, other.min_regularity);
  if (other.embedding.empty() || (!change.embedding.empty() && !other.category.has_value())) return;
  change.embedding = other.embedding;
  change.curve = other.curve;
  change.category = other.category;
  change.confidence = other.confidence;
}

}  // namespace

void JoinWithBaseline(const Coverage& coverage, InputSummary& input) {
  std::vector<KeptEvent> kept;
  std::vector<KeptEvent> changes;
  std::ranges::copy_if(input.events, std::back_inserter(changes),
                       [](const Event& event) { return event.inspector == kBaselineInspector; });
  for (KeptEvent& change : changes) {
    for (const Curve::Point& point : input.curve.points()) {
      if (point.time >= change.start_time && point.time <= change.end_time)
        change.min_regularity = std::fmin(change.min_regularity, point.regularity);
    }
  }
  for (KeptEvent& event : input.events) {
    if (event.inspector == kBaselineInspector) continue;
    if (std::ranges::count(kPictureInspectors, event.inspector) == 0) {
      kept.push_back(std::move(event));
      continue;
    }
    const bool lags =
        event.inspector == kRegularityInspector || event.inspector == kModelFitInspector;
    const FrameRange range = {event.first_frame - (lags ? kModelLagFrames : 0), event.last_frame};
    int64_t unsure = 0;
    for (const FrameRange& other : coverage.unsure) unsure += Overlap(range, other);
    bool absorbed = false;
    for (KeptEvent& change : changes) {
      const int64_t shared = Overlap(range, {change.first_frame, change.last_frame});
      if (shared > 0) Absorb(event, change);
      absorbed |= shared > 0;
      unsure -= shared;
    }
    // A long event is not kept for a stray frame or two. Where one run stands still and the other
    // does not, most frames differ.
    const int64_t stray =
        (event.last_frame - event.first_frame) / (event.inspector.ends_with("frozen") ? 2 : 50);
    if (unsure > stray + (absorbed ? 2 * kModelLagFrames : 0)) kept.push_back(std::move(event));
  }
  input.events = std::move(changes);
  std::ranges::move(kept, std::back_inserter(input.events));
}

}  // namespace glitchwatch
