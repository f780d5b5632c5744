#include "results/history/site/wording.h"

#include <algorithm>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/text/text.h"

namespace glitchwatch {
namespace {

std::string FirstFew(std::span<const std::string> names) {
  constexpr size_t kMostNamed = 8;
  const size_t named = std::min(names.size(), kMostNamed);
  return absl::StrCat(
      absl::StrJoin(names.first(named), ", "),
      named < names.size() ? absl::StrCat(" and ", names.size() - named, " more") : "");
}

// From the run that shows it best.
std::vector<std::string> CausesOf(const Bug& bug) {
  const Sighting& best = bug.Best();
  std::vector<std::string> causes;
  for (const Sighting& sighting : bug.sightings) {
    if (sighting.run != best.run) continue;
    for (const std::string_view cause : absl::StrSplit(sighting.causes, '\n', absl::SkipEmpty())) {
      if (std::ranges::count(causes, cause) == 0) causes.emplace_back(cause);
    }
  }
  return causes;
}

}  // namespace

std::string Headline(const Bug& bug) {
  const int64_t others = std::ssize(bug.Tests()) - 1;
  const std::string where = " in " + bug.Best().run->test;
  std::string text = absl::StrCat(bug.title, absl::StrContains(bug.title, where) ? "" : where,
                                  others > 0 ? " and " + Counted(others, "more test") : "");
  if (!bug.titled_by_tester) text[0] = absl::ascii_toupper(text[0]);
  return text;
}

std::string DescribeCourse(const Bug& bug, const History& history) {
  const Course& course = bug.course;
  const auto name = [&history](int build) { return history.builds[build].name; };
  const std::string caution = course.with_new_model ? ", when the model changed" : "";
  if (course.fixed_build.has_value()) {
    return absl::StrCat("Gone in ", name(*course.fixed_build), caution, "; first seen in ",
                        name(course.first_build), ", last in ", name(course.last_build));
  }
  return absl::StrCat(course.since_build > course.first_build ? "Came back in " : "Came in ",
                      name(course.since_build), caution,
                      course.last_good_build.has_value()
                          ? "; last good " + name(*course.last_good_build)
                          : "; no earlier build judged its tests",
                      course.last_build < history.LastBuild()
                          ? "; not looked for in full since " + name(course.last_build)
                          : "");
}

std::vector<std::pair<std::string, std::string>> FactsOf(const Bug& bug, const History& history) {
  const Course& course = bug.course;
  std::vector<std::pair<std::string, std::string>> facts;
  const auto add = [&facts](const char* name, std::string text) {
    if (!text.empty()) facts.emplace_back(name, std::move(text));
  };
  const auto name = [&history](std::optional<int> build) {
    return build.has_value() ? history.builds[*build].name : "";
  };
  add("Status", absl::StrCat(bug.false_alarm ? "not a bug" : StatusName(course.status),
                             course.flaky ? "; flaky, for it comes and goes" : ""));
  add("Ticket", bug.ticket);
  add("First build", name(course.first_build));
  if (course.since_build > course.first_build) add("Came back in", name(course.since_build));
  add("Last good build",
      course.last_good_build.has_value() ? name(course.last_good_build) : "none is known");
  add("Last seen in", name(course.last_build));
  add("Fixed in", name(course.fixed_build));
  if (course.with_new_model) {
    add("Caution", course.fixed_build.has_value()
                       ? "The model changed as it went, and may only be missing it."
                       : "The model changed as it came, so it may be older.");
  }
  add("Waiting for a run of", FirstFew(course.waiting_for));
  add("Seen", absl::StrCat(Counted(std::ssize(bug.sightings), "time"), " in ",
                           Counted(std::ranges::count(course.presence, Presence::kSeen), "build")));
  add("Tests", FirstFew(bug.Tests()));
  add("Machines", FirstFew(bug.Machines()));
  const Sighting& best = bug.Best();
  add("Shown best", DescribeSighting(best, history));
  add("Severity", absl::StrFormat("%.2f, by the inspector %s", best.severity, best.inspector));
  add("Context", best.context);
  for (std::string& cause : CausesOf(bug)) add("Likely cause", std::move(cause));
  return facts;
}

std::string DescribeSighting(const Sighting& sighting, const History& history) {
  const TestRun& run = *sighting.run;
  return absl::StrCat(
      run.test, run.machine.empty() ? "" : " on ", run.machine, ", build ",
      history.builds[run.build].name, ", ", ClockTime(sighting.start_time),
      sighting.end_time > sighting.start_time ? " to " + ClockTime(sighting.end_time) : "");
}

std::string BugPath(const Bug& bug) { return absl::StrCat("bugs/", bug.id, ".html"); }

std::string TicketPath(const Bug& bug) { return absl::StrCat("tickets/", bug.id, ".md"); }

}  // namespace glitchwatch
