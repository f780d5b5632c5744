#include "results/report/triage/triage.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "absl/time/clock.h"
#include "detect/description/likeness.h"
#include "detect/events/event_tracker.h"
#include "results/report/judged/judged.h"
#include "results/report/triage/causes.h"
#include "results/report/triage/titles.h"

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

// A known bug never takes in a new event, so that it cannot hide one.
void NumberByCause(std::span<const Trace> traces, std::span<KeptEvent* const> events) {
  const std::vector<int> causes = GroupByCause(traces);
  std::map<std::pair<std::string_view, int>, int> numbers;
  for (size_t i = 0; i < events.size(); ++i) {
    const std::string& ticket = events[i]->ticket;
    events[i]->bug =
        numbers.try_emplace({ticket, ticket.empty() ? causes[i] : 0}, numbers.size() + 1)
            .first->second;
  }
}

void GiveTitles(std::span<const Trace> traces, std::span<KeptEvent* const> events) {
  std::map<int, size_t> worst;  // By bug.
  std::map<int, std::string> titles;
  for (size_t i = 0; i < events.size(); ++i) {
    size_t& known = worst.try_emplace(events[i]->bug, i).first->second;
    if (events[i]->severity > events[known]->severity) known = i;
    if (!events[i]->name.empty()) titles.emplace(events[i]->bug, events[i]->name);
  }
  for (KeptEvent* event : events)
    event->name = titles.contains(event->bug) ? titles[event->bug] : "";
  std::erase_if(worst, [&titles](const auto& bug) { return titles.contains(bug.first); });
  std::vector<Trace> shown;
  std::vector<std::string> made;
  for (const auto& [bug, i] : worst) {
    shown.push_back(traces[i]);
    made.push_back(TitleOf(events[i]->Kind(), traces[i]));
  }
  TellApart(shown, made);
  for (auto title = made.begin(); const auto& [bug, i] : worst) titles[bug] = *title++;
  for (KeptEvent* event : events) event->title = titles[event->bug];
}

void FindCauses(Summary& summary) {
  std::vector<KeptEvent*> events;
  std::vector<Trace> traces;
  for (InputSummary& input : summary.inputs) {
    for (KeptEvent& event : input.events) {
      if (event.inspector == kModelFitInspector || (summary.numbered_by_history && event.bug == 0))
        continue;
      events.push_back(&event);
      const Description& description = traces.emplace_back(TraceOf(input, event)).description;
      if (!description.empty()) event.built_in_kind = BuiltInKind(description).value_or("");
    }
  }
  if (!summary.numbered_by_history) NumberByCause(traces, events);
  GiveTitles(traces, events);
}

// Of an event that is no known bug. Of two decisions on one event, the later holds.
KeptEvent::Status StatusOf(const Policy& policy, const InputSummary& input,
                           const KeptEvent& event) {
  using Status = KeptEvent::Status;
  for (const Decision& decision : std::views::reverse(policy.decisions)) {
    if (decision.kind == Decision::Kind::kNotABug && decision.Covers(input, event))
      return Status::kNotABug;
    if (decision.kind == Decision::Kind::kIntended && decision.Covers(input, event))
      return Status::kIntended;
  }
  if (!event.also_on.empty()) return Status::kOnBase;
  if (event.severity < policy.least_severity) return Status::kMinor;
  return input.second_play == SecondPlay::kPassed ? Status::kFlaky : Status::kNew;
}

std::string NameOf(const Policy& policy, const InputSummary& input, const KeptEvent& event) {
  for (const Decision& decision : std::views::reverse(policy.decisions)) {
    if (decision.kind == Decision::Kind::kName && decision.Covers(input, event))
      return decision.text;
  }
  return "";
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
    input.may_be_flaky = policy.flaky_passes;
    for (KeptEvent& event : input.events) {
      event.id = ++id;
      if (event.inspector == kModelFitInspector) continue;
      const bool minor = event.severity < policy.least_severity;
      event.status = StatusOf(policy, input, event);
      event.name = NameOf(policy, input, event);
      event.ticket.clear();
      for (const KnownBug& bug : policy.known) {
        if (event.status == KeptEvent::Status::kKnown || !bug.IsOrGoesWith(input, event)) continue;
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
