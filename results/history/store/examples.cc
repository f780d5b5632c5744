#include "results/history/store/examples.h"

#include <algorithm>
#include <utility>

namespace glitchwatch {
namespace {

// An example this near stands for another.
constexpr float kSameExample = 0.2F;
constexpr ptrdiff_t kMostInATest = 12;
constexpr size_t kMostExamples = 400;

}  // namespace

Trace ReadTrace(Database::Row& row) {
  return {.test = row.Text(),
          .inspector = row.Text(),
          .look = row.Text(),
          .start_time = row.Real(),
          .end_time = row.Real(),
          .description = Description::Parse(row.Text()),
          .region = {row.Real(), row.Real(), row.Real(), row.Real()}};
}

BugExamples::BugExamples(Database& store, int64_t build) : store_(store) {
  store.Each(
      "SELECT bug, sighting, build, test, inspector, look, start_time, end_time, description, "
      "region_left, region_top, region_right, region_bottom "
      "FROM examples CROSS JOIN sightings ON sightings.id = sighting JOIN runs ON runs.id = run "
      "ORDER BY sighting",
      {}, [&](Database::Row& row) {
        OfBug& bug = bugs_[row.Integer()];
        const int64_t sighting = row.Integer();
        bug.first_build = std::min(bug.first_build, row.Integer());
        bug.examples.push_back({sighting, ReadTrace(row)});
      });
  store.Each("SELECT id FROM bugs WHERE false_alarm", {},
             [this](Database::Row& row) { bugs_[row.Integer()].false_alarm = true; });
  store.Each("SELECT test, max(build) FROM runs WHERE build < ? AND problem = '' GROUP BY test",
             {build}, [this](Database::Row& row) {
               const std::string test = row.Text();
               last_judged_[test] = row.Integer();
             });
}

std::optional<BugExamples::Match> BugExamples::Find(const Trace& trace) const {
  Match nearest = {.distance = 1};
  const auto judged = last_judged_.find(trace.test);
  for (const auto& [id, bug] : bugs_) {
    const bool together = judged == last_judged_.end() || judged->second < bug.first_build;
    for (const Example& example : bug.examples) {
      if (bug.false_alarm && !IsSameAgain(example.trace, trace)) continue;
      const float distance = CauseDistance(example.trace, trace, together);
      if (distance < nearest.distance) nearest = {id, distance};
    }
  }
  return nearest.distance < 1 ? std::optional(nearest) : std::nullopt;
}

bool BugExamples::Offer(int64_t sighting, int64_t bug, const Trace& trace) {
  if (bugs_[bug].false_alarm) return false;  // It must not widen by itself, night by night.
  std::vector<Example>& examples = bugs_[bug].examples;
  const auto in_test = [&trace](const Example& one) { return one.trace.test == trace.test; };
  if (std::ranges::any_of(examples, [&](const Example& one) {
        return in_test(one) && one.trace.Overlaps(trace) &&
               CauseDistance(one.trace, trace, /*began_together=*/false) < kSameExample;
      }))
    return false;
  const bool full = std::ranges::count_if(examples, in_test) >= kMostInATest;
  if (full || examples.size() >= kMostExamples) {
    const auto oldest = full ? std::ranges::find_if(examples, in_test) : examples.begin();
    store_.Run("DELETE FROM examples WHERE sighting = ?", {oldest->sighting});
    examples.erase(oldest);
  }
  store_.Run("INSERT INTO examples VALUES (?)", {sighting});
  examples.push_back({sighting, trace});
  return true;
}

void BugExamples::Rebuild(int64_t bug) {
  store_.Run("DELETE FROM examples WHERE sighting IN (SELECT id FROM sightings WHERE bug = ?)",
             {bug});
  bugs_.erase(bug);
  store_.Each(
      "SELECT sightings.id, test, inspector, look, start_time, end_time, description, region_left, "
      "region_top, region_right, region_bottom "
      "FROM sightings JOIN runs ON runs.id = run WHERE bug = ? ORDER BY sightings.id",
      {bug}, [&](Database::Row& row) {
        const int64_t sighting = row.Integer();
        Offer(sighting, bug, ReadTrace(row));
      });
}

}  // namespace glitchwatch
