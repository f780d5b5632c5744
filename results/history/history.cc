#include "results/history/history.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/text/text.h"
#include "results/history/lanes.h"
#include "results/report/judged/machine_kind.h"

namespace glitchwatch {
namespace {

std::vector<std::string> Distinct(const Bug& bug, std::string TestRun::* field) {
  std::set<std::string_view> values;
  for (const Sighting& sighting : bug.sightings) values.insert(sighting.run->*field);
  values.erase("");
  return {values.begin(), values.end()};
}

}  // namespace

std::string TestRun::Problem() const {
  const auto gap = std::ranges::find_if(
      gaps, [](const Gap& one) { return one.BarsAPass() || one.cause == Gap::Cause::kOtherPlay; });
  return gap == gaps.end() ? "" : gap->what;
}

const Sighting& Bug::Best() const {
  return *std::ranges::max_element(sightings, {}, [this](const Sighting& one) {
    return std::tuple(one.pictured, one.run->build >= course.since_build, one.severity, one.id);
  });
}

std::vector<std::string> Bug::Tests() const { return Distinct(*this, &TestRun::test); }

std::vector<std::string> Bug::Machines() const { return Distinct(*this, &TestRun::machine); }

bool History::IsNews(const Bug& bug) const {
  return bug.course.status == BugStatus::kFixed ? bug.course.fixed_build == LastBuild()
                                                : bug.course.status != BugStatus::kOpen;
}

std::string History::Verdict() const {
  std::map<BugStatus, int> counts;
  for (const Bug& bug : bugs) {
    if (IsNews(bug) || bug.course.status == BugStatus::kOpen) ++counts[bug.course.status];
  }
  std::vector<std::string> parts;
  if (!counts.contains(BugStatus::kNew) && !counts.contains(BugStatus::kBack))
    parts.emplace_back("nothing new");
  for (const auto& [status, count] : counts)
    parts.push_back(
        absl::StrCat(count, status == BugStatus::kOpen ? " still " : " ", StatusName(status)));
  if (const size_t lacking = NotJudged().size(); lacking > 0)
    parts.push_back(Counted(static_cast<int64_t>(lacking), "test") + " not judged");
  return absl::StrJoin(parts, ", ") + ".";
}

std::vector<std::string> History::NotJudged() const {
  std::map<int, std::string> branches;
  for (const auto& [id, run] : runs) branches[run.build] = BranchOf(run.lane);
  int before = LastBuild() - 1;
  while (before >= 0 && branches[before] != branches[LastBuild()]) --before;
  std::vector<std::string> lines;
  for (const auto& [test, by_build] : tests) {
    const auto [first, end] = by_build.equal_range(LastBuild());
    // Each shard lacks the tests of the others.
    const auto excused = [&](const TestRun& run) {
      return FindGap(run.gaps, Gap::Cause::kMissing) != nullptr &&
             std::any_of(first, end, [&run](const auto& other) {
               return FindGap(other.second->gaps, Gap::Cause::kMissing) == nullptr &&
                      HasTags(other.second->lane, KindOfMachine(run.lane));
             });
    };
    const auto failed = std::find_if(first, end, [&](const auto& run) {
      return !run.second->Problem().empty() && !excused(*run.second);
    });
    if (failed != end) lines.push_back(absl::StrCat(test, ": ", failed->second->Problem()));
    if (first == end && by_build.contains(before)) lines.push_back(test + ": did not run");
  }
  return lines;
}

std::string_view StatusName(BugStatus status) {
  constexpr std::array<std::string_view, 4> kNames = {"new", "back", "open", "fixed"};
  return kNames[static_cast<size_t>(status)];
}

}  // namespace glitchwatch
