#include "results/history/look_up.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_join.h"
#include "results/history/lanes.h"
#include "results/history/store/examples.h"
#include "results/history/store/load.h"
#include "results/report/judged/machine_kind.h"

namespace glitchwatch {
namespace {

// What tells the events of one run apart.
auto KeyInRun(const Trace& trace) {
  return std::tuple(trace.inspector, trace.look, trace.start_time, trace.region.left,
                    trace.region.top);
}

// The traces of these runs' sightings, each with its run and its bug.
void EachSightingOf(Database& store, const std::set<int64_t>& runs,
                    absl::FunctionRef<void(int64_t, int64_t, Trace)> use) {
  const std::string listed = "[" + absl::StrJoin(runs, ",") + "]";
  store.Each(
      "SELECT run, bug, test, inspector, look, start_time, end_time, description, region_left, "
      "region_top, region_right, region_bottom FROM sightings JOIN runs ON runs.id = run "
      "WHERE run IN (SELECT value FROM json_each(?))",
      {listed}, [&use](Database::Row& row) {
        const int64_t run = row.Integer();
        const int64_t bug = row.Integer();
        use(run, bug, ReadTrace(row));
      });
}

Context MachineWithoutBranch(const Context& tags) {
  Context kind = KindOfMachine(tags);
  kind.erase("branch");
  return kind;
}

}  // namespace

bool NumberByHistory(Database& store, std::span<const ScannedRun> runs,
                     std::span<InputSummary> inputs) {
  std::map<std::string, int64_t> stored;  // The last run with each digest.
  for (const ScannedRun& run : runs) stored[run.digest] = 0;
  store.Each("SELECT digest, id FROM runs ORDER BY id", {}, [&stored](Database::Row& row) {
    if (const auto found = stored.find(row.Text()); found != stored.end())
      found->second = row.Integer();
  });
  std::set<int64_t> ids;
  for (const auto& [digest, id] : stored) ids.insert(id);
  if (ids.contains(0)) return false;

  std::map<std::pair<int64_t, decltype(KeyInRun({}))>, int64_t> bugs;
  EachSightingOf(store, ids, [&bugs](int64_t run, int64_t bug, const Trace& trace) {
    bugs[{run, KeyInRun(trace)}] = bug;
  });
  std::map<std::pair<std::filesystem::path, std::string>, const ScannedRun*> by_input;
  for (const ScannedRun& run : runs) by_input[{run.input.folder, run.input.test_name}] = &run;
  for (InputSummary& input : inputs) {
    const auto run = by_input.find({input.folder, input.test_name});
    for (KeptEvent& event : input.events) {
      const auto bug =
          run == by_input.end()
              ? bugs.end()
              : bugs.find({stored[run->second->digest], KeyInRun(TraceOf(input, event))});
      event.bug = bug == bugs.end() ? 0 : static_cast<int>(bug->second);
    }
  }
  return true;
}

std::map<std::string, std::vector<Trace>> SeenOnBranch(Database& store, const std::string& branch,
                                                       const Context& tags,
                                                       const std::set<std::string>& ancestors) {
  const std::string wanted = BranchOf({{"branch", branch}});
  const Context machine = MachineWithoutBranch(tags);
  std::map<std::string, std::tuple<bool, int64_t, int64_t>> best;  // By test.
  store.Each("SELECT test, build, id, tags FROM runs JOIN judged ON run = id", {},
             [&](Database::Row& row) {
               const std::string test = row.Text();
               const int64_t build = row.Integer();
               const int64_t id = row.Integer();
               const Context its = TagsFrom(row.Text()).value_or(Context());
               const std::string commit = its.contains("commit") ? its.at("commit") : "";
               if (!its.contains("branch") || BranchOf(its) != wanted ||
                   MachineWithoutBranch(its) != machine || commit.ends_with(kUncommittedSuffix))
                 return;
               best[test] = std::max(best[test], {ancestors.contains(commit), build, id});
             });
  std::set<int64_t> runs;
  for (const auto& [test, run] : best) runs.insert(std::get<2>(run));
  std::map<std::string, std::vector<Trace>> seen;
  EachSightingOf(store, runs, [&seen](int64_t, int64_t, Trace trace) {
    std::vector<Trace>& of_test = seen[trace.test];
    of_test.push_back(std::move(trace));
  });
  return seen;
}

}  // namespace glitchwatch
