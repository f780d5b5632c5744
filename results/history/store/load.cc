#include "results/history/store/load.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/strings/str_split.h"
#include "base/status.h"
#include "results/history/course.h"
#include "results/history/lanes.h"
#include "results/report/formats/gaps_json.h"
#include "results/report/judged/gap_log.h"
#include "results/report/triage/titles.h"

namespace glitchwatch {
namespace {

// The latest, on a tie.
std::string CommonestKind(const Bug& bug) {
  std::map<std::string_view, int> counts;
  std::string_view commonest;
  for (const Sighting& sighting : bug.sightings) {
    const int count = ++counts[sighting.kind];
    if (count >= counts[commonest]) commonest = sighting.kind;
  }
  return std::string(commonest);
}

void GiveEachItsOwnTitle(std::vector<Bug>& bugs) {
  std::vector<Bug*> untitled;
  std::vector<Trace> traces;
  std::vector<std::string> titles;
  for (Bug& bug : bugs) {
    if (bug.titled_by_tester) continue;
    const Sighting& best = bug.Best();
    untitled.push_back(&bug);
    traces.push_back(
        {.test = best.run->test, .start_time = best.start_time, .region = best.region});
    titles.push_back(bug.title);
  }
  TellApart(traces, titles);
  for (size_t i = 0; i < untitled.size(); ++i) untitled[i]->title = std::move(titles[i]);
}

void SortBugs(const History& history, std::vector<Bug>& bugs) {
  std::vector<std::pair<std::tuple<BugStatus, int, double>, Bug>> keyed;
  keyed.reserve(bugs.size());
  for (Bug& bug : bugs) {
    const Course& course = bug.course;
    const int age = history.LastBuild() - course.fixed_build.value_or(course.since_build);
    keyed.emplace_back(std::tuple(course.status, age, -bug.Best().severity), std::move(bug));
  }
  std::ranges::stable_sort(keyed, {}, [](const auto& one) { return one.first; });
  for (size_t i = 0; i < bugs.size(); ++i) bugs[i] = std::move(keyed[i].second);
}

// Version 1 kept only why a whole run was not judged, and which inspectors did not run.
std::vector<Gap> GapsOfVersion1(const std::string& problem, const std::string& not_run) {
  std::vector<Gap> gaps;
  if (!problem.empty()) gaps.push_back({Gap::Cause::kError, problem});
  std::vector<std::string> inspectors = absl::StrSplit(not_run, ' ', absl::SkipEmpty());
  if (!inspectors.empty()) gaps.push_back(NotRun(std::move(inspectors)));
  return gaps;
}

std::vector<Gap> StoredGaps(const std::string& text) {
  try {
    return GapsFrom(OrderedJson::parse(text));
  } catch (const OrderedJson::exception&) {
    return {{Gap::Cause::kError, "its record in the history is damaged"}};
  }
}

}  // namespace

std::optional<Context> TagsFrom(const std::string& text) {
  try {
    return text.empty() ? std::nullopt : std::optional(OrderedJson::parse(text).get<Context>());
  } catch (const OrderedJson::exception&) {
    return std::nullopt;
  }
}

absl::StatusOr<History> LoadHistory(Database& store) {
  History history;
  std::map<int64_t, int> builds;
  store.Each("SELECT id, name, added FROM builds ORDER BY id", {}, [&](Database::Row& row) {
    builds[row.Integer()] = static_cast<int>(history.builds.size());
    history.builds.push_back({row.Text(), row.Text()});
  });
  store.Each(
      "SELECT runs.id, build, test, machine, command, model, seconds, median_ms, p99_ms, problem, "
      "not_run, tags, gaps FROM runs JOIN builds ON builds.id = build LEFT JOIN judged ON run = "
      "runs.id",
      {}, [&](Database::Row& row) {
        TestRun& run = history.runs[row.Integer()];
        run = {builds[row.Integer()],
               row.Text(),
               row.Text(),
               row.Text(),
               row.Text(),
               row.Real(),
               row.Real(),
               row.Real()};
        const std::string problem = row.Text();
        const std::string not_run = row.Text();
        run.tags = TagsFrom(row.Text());
        run.gaps = run.tags.has_value() ? StoredGaps(row.Text()) : GapsOfVersion1(problem, not_run);
        history.tests[run.test].emplace(run.build, &run);
      });
  const Lanes lanes(history);
  for (auto& [id, run] : history.runs) run.lane = lanes.Of(run.tags.value_or(Context()));
  std::map<int64_t, Bug> bugs;
  store.Each("SELECT id, title, ticket, false_alarm, closed_in FROM bugs", {},
             [&](Database::Row& row) {
               Bug bug = {row.Integer(), row.Text(), row.Text(), row.Integer() != 0};
               if (const auto closed = builds.find(row.Integer()); closed != builds.end())
                 bug.closed_in = closed->second;
               bugs[bug.id] = bug;
             });
  store.Each(
      "SELECT bug, run, id, inspector, kind, start_time, end_time, severity, region_left, "
      "region_top, region_right, region_bottom, context, id IN (SELECT sighting FROM pictures), "
      "causes FROM sightings LEFT JOIN causes ON sighting = id",
      {}, [&](Database::Row& row) {
        const auto bug = bugs.find(row.Integer());
        const auto run = history.runs.find(row.Integer());
        if (bug == bugs.end() || run == history.runs.end()) return;
        bug->second.sightings.push_back({row.Integer(), &run->second, row.Text(), row.Text(),
                                         row.Real(), row.Real(), row.Real(),
                                         Region{row.Real(), row.Real(), row.Real(), row.Real()},
                                         row.Text(), row.Integer() != 0, row.Text()});
        const Sighting& seen = bug->second.sightings.back();
        if (const auto hidden =
                HiddenBy({seen.inspector, seen.start_time, seen.end_time, seen.region}))
          run->second.gaps.push_back(*hidden);
      });
  GW_RETURN_IF_ERROR(store.status());
  if (history.builds.empty())
    return About(store.path().string(), absl::NotFoundError("has no build"));

  for (auto& [id, bug] : bugs) {
    if (bug.sightings.empty()) continue;
    std::ranges::stable_sort(bug.sightings, {}, [](const Sighting& one) {
      return std::pair(one.run->build, one.start_time);
    });
    bug.titled_by_tester = !bug.title.empty();
    if (!bug.titled_by_tester) bug.title = CommonestKind(bug);
    bug.course = FollowBug(bug, history);
    (bug.false_alarm ? history.false_alarms : history.bugs).push_back(std::move(bug));
  }
  GiveEachItsOwnTitle(history.bugs);
  SortBugs(history, history.bugs);
  return history;
}

SightingPictures LoadSightingPictures(Database& store, int64_t sighting) {
  SightingPictures pictures;
  store.Each(
      "SELECT reference_kind, reference_jpeg, seen_jpeg, clip_mp4 FROM pictures WHERE sighting = ?",
      {sighting}, [&pictures](Database::Row& row) {
        pictures = {row.Text(), row.Text(), row.Text(), row.Text()};
      });
  return pictures;
}

}  // namespace glitchwatch
