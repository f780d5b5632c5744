#ifndef GLITCHWATCH_RESULTS_HISTORY_LOOK_UP_H_
#define GLITCHWATCH_RESULTS_HISTORY_LOOK_UP_H_

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "results/history/scanned_runs.h"
#include "results/history/store/database.h"
#include "results/report/triage/causes.h"

namespace glitchwatch {

// Gives each event of `inputs` the number of its bug in the store, or 0 if it is of none. `runs`
// are what LoadScannedRuns makes of the folders that the inputs name. Returns false, and changes
// nothing, unless the store holds all of them.
bool NumberByHistory(Database& store, std::span<const ScannedRun> runs,
                     std::span<InputSummary> inputs);

// Ends the tag `commit` of a build that had changes which were not committed. Such a build says
// nothing of its branch.
inline constexpr std::string_view kUncommittedSuffix = "+changes";

// What each test showed on a branch, on the kind of machine that `tags` names. Of the test's runs
// there, it takes the last one of a commit among `ancestors`, or else the last of all. A run's
// commit is its tag of that name.
std::map<std::string, std::vector<Trace>> SeenOnBranch(Database& store, const std::string& branch,
                                                       const Context& tags,
                                                       const std::set<std::string>& ancestors);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_LOOK_UP_H_
