#include "results/report/judged/judged.h"

#include <algorithm>
#include <map>

#include "detect/events/event_tracker.h"
#include "results/report/judged/gap_log.h"
#include "results/report/judged/machine_kind.h"

namespace glitchwatch {
namespace {

void AddBaselineGaps(const InputSummary& input, std::vector<Gap>& gaps) {
  const std::vector<std::string> comparison = {std::string(kBaselineInspector)};
  if (!input.baseline.has_value()) {
    gaps.push_back(NotRun(comparison));
  } else if (input.baseline->runs.empty()) {
    gaps.push_back({Gap::Cause::kNoBaseline, "has no baseline, and was not compared", comparison});
  } else if (input.baseline->frames == 0 && !input.AllIgnored() && !HasChanged(input)) {
    gaps.push_back({Gap::Cause::kNoBaseline,
                    "had no frame that could be compared with its baseline", comparison});
  }
}

bool IsWhollySkipped(const InputSummary& input) {
  return input.AllIgnored() && FindGap(input.gaps, Gap::Cause::kNoPlay) == nullptr;
}

}  // namespace

std::vector<Gap> GapsOf(const InputSummary& input) {
  std::vector<Gap> gaps;
  if (!input.status.ok()) gaps.push_back({Gap::Cause::kError, std::string(input.status.message())});
  gaps.insert(gaps.end(), input.gaps.begin(), input.gaps.end());
  if (input.status.ok() && !IsMissing(input) && !IsWhollySkipped(input))
    AddBaselineGaps(input, gaps);
  for (const Event& event : input.events) {
    if (event.inspector == kModelFitInspector) {
      gaps.push_back({Gap::Cause::kUnfit,
                      "does not fit the model",
                      {std::string(kRegularityInspector)},
                      event.start_time,
                      event.end_time});
    } else if (std::ranges::count(kRunInspectors, event.inspector) > 0) {
      // When it began to go wrong is not known.
      gaps.push_back({Gap::Cause::kOtherPlay, "did not play as it should: " + event.look});
    }
  }
  if (IsFlaky(input) && !input.may_be_flaky)
    gaps.push_back({Gap::Cause::kFlaky, "is flaky: it failed once and passed once"});
  return gaps;
}

bool FollowsFromResults(Gap::Cause cause) {
  return cause == Gap::Cause::kError || cause == Gap::Cause::kNoBaseline ||
         cause == Gap::Cause::kUnfit || cause == Gap::Cause::kOtherPlay ||
         cause == Gap::Cause::kFlaky;
}

std::string_view JudgementName(Judgement judgement) {
  constexpr std::array<std::string_view, 4> kNames = {"passed", "failed", "not_judged", "skipped"};
  return kNames[static_cast<size_t>(judgement)];
}

Judgement JudgementOf(const InputSummary& input) {
  if (!input.status.ok()) return Judgement::kNotJudged;
  if (std::ranges::any_of(input.events, &KeptEvent::fails)) return Judgement::kFailed;
  if (std::ranges::any_of(GapsOf(input), &Gap::BarsAPass)) return Judgement::kNotJudged;
  return IsWhollySkipped(input) ? Judgement::kSkipped : Judgement::kPassed;
}

Judgement JudgementOf(const Summary& summary) {
  if (summary.CountErrors() > 0) return Judgement::kNotJudged;
  std::map<Judgement, int> counts;
  for (const InputSummary& input : summary.inputs) ++counts[JudgementOf(input)];
  if (counts[Judgement::kFailed] > 0) return Judgement::kFailed;
  return counts[Judgement::kNotJudged] > 0 || JudgedNothing(summary) ? Judgement::kNotJudged
                                                                     : Judgement::kPassed;
}

bool WasJudgedBy(const InputSummary& input, std::string_view inspector) {
  return input.frames > input.ignored_frames &&
         std::ranges::none_of(GapsOf(input), [inspector](const Gap& gap) {
           return (gap.cause == Gap::Cause::kNotRun || gap.cause == Gap::Cause::kNoBaseline) &&
                  gap.IsFor(inspector);
         });
}

bool JudgedNothing(const Summary& summary) {
  return summary.CountEvents() == 0 &&
         std::ranges::none_of(summary.inputs, [](const InputSummary& input) {
           return input.frames > input.ignored_frames &&
                  (!input.baseline.has_value() || input.baseline->frames > 0 ||
                   WasJudgedBy(input, kRegularityInspector));
         });
}

bool IsMissing(const InputSummary& input) {
  return FindGap(input.gaps, Gap::Cause::kMissing) != nullptr;
}

void DropTestsOfOtherShards(std::vector<InputSummary>& inputs) {
  std::map<std::string, std::vector<Context>> kinds;  // By test.
  for (const InputSummary& input : inputs) {
    if (!IsMissing(input)) kinds[input.test_name].push_back(input.tags);
  }
  std::vector<InputSummary> kept;
  for (InputSummary& input : inputs) {
    if (IsMissing(input)) {
      const Context wanted = KindOfMachine(input.tags);
      std::vector<Context>& others = kinds[input.test_name];
      if (std::ranges::any_of(others, [&](const Context& tags) { return HasTags(tags, wanted); }))
        continue;
      others.push_back(input.tags);
    }
    kept.push_back(std::move(input));
  }
  inputs = std::move(kept);
}

}  // namespace glitchwatch
