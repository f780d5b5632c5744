#include "results/report/judged/gap.h"

#include <algorithm>
#include <array>

#include "detect/events/event_tracker.h"
#include "results/report/baseline_use.h"

namespace glitchwatch {
namespace {

constexpr std::array<std::string_view, 16> kCauseNames = {
    "skipped", "not_play", "masked",      "not_run", "other_play", "hidden", "by_shots", "unread",
    "error",   "missing",  "no_baseline", "no_play", "too_small",  "unfit",  "lost",     "flaky"};

// An inspector may need nearly all of an event's time to be sure of it. Its box is drawn loosely,
// so a mask over a fair part of the box may be over all of the fault.
constexpr double kMostHiddenTime = 0.1;
constexpr double kMostHiddenArea = 0.25;

// The share of the span from `low` to `high` that lies between `from` and `to`.
double ShareWithin(double low, double high, double from, double to) {
  if (high <= low) return from <= low && low <= to ? 1 : 0;
  return std::max(0.0, std::min(high, to) - std::max(low, from)) / (high - low);
}

}  // namespace

bool Gap::IsFor(std::string_view inspector) const {
  // A game logs most of its errors as it loads.
  if (cause == Cause::kNotPlay && inspector == kLogInspector) return false;
  return inspectors.empty() || std::ranges::count(inspectors, inspector) > 0;
}

std::string_view CauseName(Gap::Cause cause) { return kCauseNames[static_cast<size_t>(cause)]; }

std::optional<Gap::Cause> ParseCause(std::string_view name) {
  const auto place = std::ranges::find(kCauseNames, name) - kCauseNames.begin();
  if (place == std::ssize(kCauseNames)) return std::nullopt;
  return static_cast<Gap::Cause>(place);
}

const Gap* FindGap(std::span<const Gap> gaps, Gap::Cause cause) {
  const auto found = std::ranges::find(gaps, cause, &Gap::cause);
  return found == gaps.end() ? nullptr : &*found;
}

const Gap* GapOver(std::span<const Gap> gaps, const Sight& sight) {
  const Region& box = sight.region;
  double time = 0;
  double area = 0;
  for (const Gap& gap : gaps) {
    if (!gap.IsFor(sight.inspector)) continue;
    const double share = ShareWithin(sight.from, sight.to, gap.from, gap.to);
    if (gap.cause == Gap::Cause::kHidden && share < 0.5) continue;  // The rest would have shown.
    if (gap.region == Region()) {
      time += share;
    } else if (share > kMostHiddenTime) {
      area += ShareWithin(box.left, box.right, gap.region.left, gap.region.right) *
              ShareWithin(box.top, box.bottom, gap.region.top, gap.region.bottom);
    }
    if (time > kMostHiddenTime || area > kMostHiddenArea) return &gap;
  }
  return nullptr;
}

std::optional<Gap> HiddenBy(const Sight& event) {
  const std::string model(kRegularityInspector);
  const std::string comparison(kBaselineInspector);
  Gap gap = {Gap::Cause::kHidden,
             "shows another bug in the same place and moment",
             {model, comparison},
             event.from,
             event.to};
  if (event.inspector == comparison) {
    gap.region = event.region;
  } else if (event.inspector == model) {
    gap.inspectors = {model};  // It has one event open at a time, wherever the faults are.
  } else if (event.inspector != "blank" && event.inspector != "frozen") {
    return std::nullopt;
  }
  return gap;
}

double SecondsNotPlayed(std::span<const Gap> gaps, double time) {
  double seconds = 0;
  for (const Gap& gap : gaps) {
    if (gap.cause == Gap::Cause::kNotPlay)
      seconds += std::max(0.0, std::min(time, gap.to) - gap.from);
  }
  return seconds;
}

}  // namespace glitchwatch
