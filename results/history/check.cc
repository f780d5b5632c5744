#include "results/history/check.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "results/history/course.h"
#include "results/history/lanes.h"
#include "results/history/scanned_runs.h"
#include "results/history/store/examples.h"
#include "results/history/store/load.h"
#include "results/history/store/store.h"
#include "results/report/wording.h"

namespace glitchwatch {
namespace {

// A recording that is scanned by itself is named without its folders.
std::string NameInHistory(const std::string& test, const History& history, const Bug& bug) {
  if (history.tests.contains(test)) return test;
  std::vector<std::string> tests = bug.Tests();
  std::erase_if(tests, [&test](const std::string& one) { return !one.ends_with("/" + test); });
  return tests.size() == 1 ? tests.front() : test;
}

}  // namespace

absl::StatusOr<BugCheck> CheckForBug(Database& store, int64_t number,
                                     std::span<const std::filesystem::path> folders) {
  GW_ASSIGN_OR_RETURN(const int64_t id, FindBug(store, number));
  GW_ASSIGN_OR_RETURN(const History history, LoadHistory(store));
  const std::vector<Bug>& among =
      std::ranges::count(history.bugs, id, &Bug::id) > 0 ? history.bugs : history.false_alarms;
  const auto bug = std::ranges::find(among, id, &Bug::id);
  if (bug == among.end()) return absl::NotFoundError(absl::StrCat("bug ", id, " has no sighting"));
  GW_ASSIGN_OR_RETURN(std::vector<ScannedRun> runs, LoadScannedRuns(folders));
  const BugExamples examples(store);
  GW_RETURN_IF_ERROR(store.status());

  const Lanes lanes(history);
  BugCheck check = {.reason = "none of its tests ran: " + absl::StrJoin(bug->Tests(), ", ")};
  for (ScannedRun& scanned : runs) {
    const std::string test = NameInHistory(scanned.run.test, history, *bug);
    scanned.input.test_name = test;
    scanned.run.lane = lanes.Of(scanned.input.tags);
    for (const KeptEvent& event : scanned.input.events) {
      const Trace trace = TraceOf(scanned.input, event);
      if (const auto hidden =
              HiddenBy({trace.inspector, trace.start_time, trace.end_time, trace.region}))
        scanned.run.gaps.push_back(*hidden);
      const std::optional<BugExamples::Match> match = examples.Find(trace);
      if (match.has_value() && match->bug == id)
        return BugCheck{Presence::kSeen, TrackerLine(scanned.input, event)};
    }
    for (const Sighting& sighting : bug->sightings) {
      if (sighting.run->test != test || check.presence == Presence::kAbsent) continue;
      // Whoever runs the check has chosen the commit and the machine, and need not tag them.
      TestRun run = scanned.run;
      run.lane.insert(sighting.run->lane.begin(), sighting.run->lane.end());
      const std::string why = WhyNotShown(run, sighting);
      check = why.empty() ? BugCheck{Presence::kAbsent, test + " was judged, and does not show it"}
                          : BugCheck{Presence::kUnknown, absl::StrCat(test, ": ", why)};
    }
  }
  return check;
}

}  // namespace glitchwatch
