#include "results/report/triage/causes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "detect/description/likeness.h"
#include "detect/log/log_line.h"
#include "detect/text/text_faults.h"

namespace glitchwatch {
namespace {

// How far apart, as FaultDistance measures it, the faults of two tests may look if one came first.
constexpr float kBegunApart = 0.65F;

constexpr double kLeewaySeconds = 0.5;

// An event this near stands for another, and only so many are compared with, so that time grows in
// step with the events.
constexpr float kSameTrace = 0.2F;
constexpr size_t kMostCompared = 2000;

bool IsOfThePicture(const Trace& trace) {
  constexpr std::array<std::string_view, 4> kInspectors = {"regularity", "baseline", "blank",
                                                           "flashing"};
  return std::ranges::count(kInspectors, trace.inspector) > 0;
}

// For a rule's events, and for two that were not described in the same way.
float DistanceUnseen(const Trace& a, const Trace& b, bool began_together) {
  const bool undescribed = a.description.empty() && b.description.empty();
  if (undescribed && a.inspector == b.inspector && SameWords(a.inspector, a.look, b.look)) {
    if (a.test == b.test) return a.Overlaps(b) ? 0 : 0.5F;
    // What a comparison says in words is about that test's own baseline.
    if (began_together && a.inspector != kBaselineInspector && a.inspector != kDriftInspector)
      return 0.75F;
  }
  // Another model or inspector sees the same stretch, or just its start. A short fault is not the
  // long one around it.
  const double shared = std::min(a.end_time, b.end_time) - std::max(a.start_time, b.start_time);
  const double whole = std::max(a.end_time, b.end_time) - std::min(a.start_time, b.start_time);
  const bool same_stretch =
      a.Overlaps(b) && (2 * (shared + kLeewaySeconds) > whole ||
                        std::abs(a.start_time - b.start_time) < kLeewaySeconds);
  return same_stretch && IsOfThePicture(a) && IsOfThePicture(b) ? 0.95F : HUGE_VALF;
}

// What has changed, without where.
std::string_view VerbOf(const Trace& change) {
  return std::string_view(change.look).substr(0, change.look.find(','));
}

// Two changes from a baseline may be told apart, or known for one, by where they are. Those of
// release 0.2.0 do not say whether they are fixed to the screen.
std::optional<float> DistanceByPlace(const Trace& a, const Trace& b) {
  constexpr float kSamePlace = 0.9F;
  if (!absl::StrContains(a.look, ',') || !absl::StrContains(b.look, ',')) return std::nullopt;
  const bool pinned = a.look.ends_with(kPinnedWords);
  const bool alike = VerbOf(a) == VerbOf(b);
  const bool shares_place = a.region.Meets(b.region);
  if (pinned != b.look.ends_with(kPinnedWords))
    return alike && shares_place ? std::nullopt : std::optional(HUGE_VALF);
  const bool stills = a.end_time == 0 && b.end_time == 0;
  const bool one_screenshot = stills && a.test == b.test;
  if (!shares_place && (pinned || one_screenshot || (a.Overlaps(b) && !alike))) return HUGE_VALF;
  if (alike && SameBox(a.region, b.region) && (pinned || stills || a.Overlaps(b)))
    return kSamePlace;
  return std::nullopt;
}

// Only one, since an error at the start goes with every fault of its run, and may explain just one.
// The place in `traces`, if there is any.
std::optional<size_t> FirstExplainedBy(const Trace& reason, std::span<const Trace> traces) {
  std::optional<size_t> first;
  for (size_t i = 0; i < traces.size(); ++i) {
    const Trace& seen = traces[i];
    if (seen.causes.empty() || seen.test != reason.test ||
        !(IsOfThePicture(seen) || seen.inspector == kTextInspector))
      continue;
    const std::string& cause = seen.causes.front();
    const bool with_it =
        reason.inspector == kLogInspector && std::ranges::count(reason.causes, cause) > 0;
    if ((cause == reason.look || with_it) &&
        (!first.has_value() || seen.start_time < traces[*first].start_time))
      first = i;
  }
  return first;
}

}  // namespace

bool Trace::Overlaps(const Trace& other) const {
  return start_time <= other.end_time + kLeewaySeconds &&
         other.start_time <= end_time + kLeewaySeconds && test == other.test;
}

Trace TraceOf(const InputSummary& input, const KeptEvent& event) {
  return {input.test_name,
          event.inspector,
          event.look,
          std::max(0.0, event.start_time - input.start_time),
          std::max(0.0, event.end_time - input.start_time),
          Description::Parse(event.description),
          event.region,
          event.causes};
}

float CauseDistance(const Trace& a, const Trace& b, bool began_together) {
  if (QuotesTheGame(a.inspector) || QuotesTheGame(b.inspector))
    return a.inspector == b.inspector && SameWords(a.inspector, a.look, b.look) ? 0 : HUGE_VALF;
  if (a.description.empty() || a.description.source != b.description.source)
    return DistanceUnseen(a, b, began_together);
  // Of two bugs that look alike, it is the one that was seen at this moment before.
  constexpr float kElsewhere = 0.1F;
  const float distance = FaultDistance(a.description, b.description) /
                         (began_together || a.test == b.test ? 1 : kBegunApart);
  const float by_look = a.Overlaps(b) ? distance : std::lerp(distance, 1.F, kElsewhere);
  // The events of one thing in one run have the very same description.
  if (distance == 0 || a.inspector != kBaselineInspector) return by_look;
  const float by_place = DistanceByPlace(a, b).value_or(by_look);
  return std::isinf(by_place) ? by_place : std::min(by_place, by_look);
}

bool IsSameAgain(const Trace& silenced, const Trace& seen) {
  if (QuotesTheGame(seen.inspector))
    return seen.test == silenced.test &&
           CauseDistance(silenced, seen, /*began_together=*/false) < 1;
  return seen.inspector == silenced.inspector && seen.test == silenced.test &&
         SameBox(silenced.region, seen.region) &&
         !LastsLonger(seen.end_time - seen.start_time, silenced.end_time - silenced.start_time) &&
         (silenced.Overlaps(seen) || !seen.description.empty()) &&
         CauseDistance(silenced, seen, /*began_together=*/false) < 1 &&
         (seen.description.empty() || seen.description.source != silenced.description.source ||
          FaultDistance(silenced.description, seen.description) < 1);
}

bool LastsLonger(double seconds, double than) { return seconds > 1.5 * than + kLeewaySeconds; }

bool SameWords(std::string_view inspector, std::string a, std::string b) {
  if (inspector == kLogInspector) return LineTemplate(a) == LineTemplate(b);
  if (inspector == kTextInspector) return TextFaultKey(a) == TextFaultKey(b);
  // An assertion's words are the game's own, and a crash's number says how it ended.
  if (inspector == "assertion" || inspector == "crash") return a == b;
  std::erase_if(a, absl::ascii_isdigit);
  std::erase_if(b, absl::ascii_isdigit);
  return a == b;
}

std::vector<int> GroupByCause(std::span<const Trace> traces) {
  std::vector<size_t> parents(traces.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&parents](size_t i) {
    while (parents[i] != i) i = parents[i] = parents[parents[i]];
    return i;
  };
  std::vector<size_t> compared;
  for (size_t i = 0; i < traces.size(); ++i) {
    float nearest = HUGE_VALF;
    for (const size_t other : compared) {
      const float distance = CauseDistance(traces[other], traces[i], /*began_together=*/true);
      if (distance < 1) parents[root(i)] = root(other);
      nearest = std::min(nearest, distance);
    }
    if (nearest < kSameTrace) continue;
    if (compared.size() == kMostCompared) compared.erase(compared.begin());
    compared.push_back(i);
  }
  for (size_t i = 0; i < traces.size(); ++i) {
    if (!QuotesTheGame(traces[i].inspector)) continue;
    if (const std::optional<size_t> seen = FirstExplainedBy(traces[i], traces))
      parents[root(i)] = root(*seen);
  }
  std::map<size_t, int> numbers;
  std::vector<int> causes(traces.size());
  for (size_t i = 0; i < traces.size(); ++i)
    causes[i] = numbers.try_emplace(root(i), numbers.size()).first->second;
  return causes;
}

}  // namespace glitchwatch
