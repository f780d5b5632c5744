#include "detect/report/triage/triage.h"

#include <algorithm>
#include <map>

#include "absl/time/clock.h"
#include "detect/description/likeness.h"
#include "detect/events/event_tracker.h"
#include "detect/report/judged/judged.h"
#include "detect/report/triage/causes.h"
#include "detect/report/triage/titles.h"

namespace glitchwatch {
namespace {

// Whether there was footage that could show the bug, and all of it was judged.
bool WasLookedFor(const KnownBug& bug, const Summary& summary) {
  bool any = false;
  for (const InputSummary& input : summary.inputs) {
    if (!bug.MayBeIn(input.tags) || (!bug.test.empty() && bug.test != input.test_name) ||
        (input.AllIgnored() && FindGap(input.gaps, Gap::Cause::kNoPlay) == nullptr))
      continue;
    if (!WasJudgedBy(input, bug.inspector) ||
        std::ranges::any_of(GapsOf(input), [&bug](const Gap& gap) {
          return gap.BarsAPass() && gap.IsFor(bug.inspector);
        }))
      return false;
    any = true;
  }
  return any;
}

// A thing that has changed has an event for each time that it is in view, all with one description.
bool IsOrGoesWith(const KnownBug& bug, const InputSummary& input, const KeptEvent& event) {
  if (event.inspector != kBaselineInspector || event.description.empty())
    return bug.Matches(input.test_name, event);
  return std::ranges::any_of(input.events, [&](const KeptEvent& other) {
    return other.description == event.description && bug.Matches(input.test_name, other);
  });
}

// A known bug never takes in a new event, so that it cannot hide one.
void FindCauses(Summary& summary) {
  std::vector<KeptEvent*> events;
  std::vector<Trace> traces;
  for (InputSummary& input : summary.inputs) {
    for (KeptEvent& event : input.events) {
      if (event.inspector == kModelFitInspector) continue;
      events.push_back(&event);
      const Description& description = traces.emplace_back(TraceOf(input, event)).description;
      if (!description.empty()) event.built_in_kind = BuiltInKind(description).value_or("");
    }
  }
  const std::vector<int> causes = GroupByCause(traces);
  std::map<std::pair<std::string_view, int>, int> numbers;
  for (size_t i = 0; i < events.size(); ++i) {
    const std::string& ticket = events[i]->ticket;
    events[i]->bug =
        numbers.try_emplace({ticket, ticket.empty() ? causes[i] : 0}, numbers.size() + 1)
            .first->second;
  }

  std::vector<size_t> worst(numbers.size(), events.size());  // For each bug.
  for (size_t i = 0; i < events.size(); ++i) {
    size_t& known = worst[events[i]->bug - 1];
    if (known == events.size() || events[i]->severity > events[known]->severity) known = i;
  }
  std::vector<Trace> shown;
  std::vector<std::string> titles;
  for (const size_t i : worst) {
    shown.push_back(traces[i]);
    titles.push_back(TitleOf(events[i]->Kind(), traces[i]));
  }
  TellApart(shown, titles);
  for (KeptEvent* event : events) event->title = titles[event->bug - 1];
}

}  // namespace

bool HasExpired(const Policy& policy, std::string_view ticket) {
  const auto last = std::ranges::find_if(
      policy.known.rbegin(), policy.known.rend(),
      [ticket](const KnownBug& bug) { return bug.ticket == ticket && bug.expires.has_value(); });
  return last != policy.known.rend() && *last->expires < policy.today.value_or(absl::ToCivilDay(
                                                             absl::Now(), absl::LocalTimeZone()));
}

void Triage(const Policy& policy, Summary& summary) {
  const auto ticket_of = [&summary](const std::string& name) {
    return std::ranges::find(summary.tickets, name, &TicketSummary::ticket);
  };
  summary.tickets.clear();
  for (const KnownBug& bug : policy.known) {
    if (ticket_of(bug.ticket) == summary.tickets.end())
      summary.tickets.push_back({bug.ticket, bug.note, 0, HasExpired(policy, bug.ticket)});
    ticket_of(bug.ticket)->looked_for &= WasLookedFor(bug, summary);
  }

  int id = 0;
  for (InputSummary& input : summary.inputs) {
    for (KeptEvent& event : input.events) {
      event.id = ++id;
      if (event.inspector == kModelFitInspector) continue;
      const bool minor = event.severity < policy.least_severity;
      event.status = minor ? KeptEvent::Status::kMinor : KeptEvent::Status::kNew;
      for (const KnownBug& bug : policy.known) {
        if (event.status == KeptEvent::Status::kKnown || !IsOrGoesWith(bug, input, event)) continue;
        event.ticket = bug.ticket;
        if (!ticket_of(bug.ticket)->expired) event.status = KeptEvent::Status::kKnown;
      }
      if (!event.ticket.empty()) ++ticket_of(event.ticket)->events;
      event.fails =
          !minor &&
          (policy.fail_on == Policy::FailOn::kAny ||
           (policy.fail_on == Policy::FailOn::kNew && event.status == KeptEvent::Status::kNew));
    }
  }
  FindCauses(summary);
}

}  // namespace glitchwatch
