#ifndef GLITCHWATCH_RESULTS_HISTORY_STORE_EXAMPLES_H_
#define GLITCHWATCH_RESULTS_HISTORY_STORE_EXAMPLES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/history/store/database.h"
#include "results/report/triage/causes.h"

namespace glitchwatch {

// From a row's next columns: test, inspector, look, the two times, description and the region.
Trace ReadTrace(Database::Row& row);

// The sightings by which each bug is known again: in each of its tests, those that differ. An event
// is of the bug whose example is nearest, which is also how a split or a join is remembered.
class BugExamples {
 public:
  struct Match {
    int64_t bug = 0;
    float distance = 0;  // Below 1.
  };

  // For the events of this build, or of one that it does not hold. `store` must outlive it.
  explicit BugExamples(Database& store, int64_t build = INT64_MAX);

  std::optional<Match> Find(const Trace& trace) const;

  // Makes it an example, unless the bug has its like in that test. Returns whether it did.
  bool Offer(int64_t sighting, int64_t bug, const Trace& trace);

  // Chooses a bug's examples afresh, from all its sightings.
  void Rebuild(int64_t bug);

 private:
  struct Example {
    int64_t sighting = 0;
    Trace trace;
  };
  struct OfBug {
    int64_t first_build = INT64_MAX;
    bool false_alarm = false;  // Its events are not listed, so it takes only the very same again.
    std::vector<Example> examples;  // Oldest first.
  };

  Database& store_;
  std::map<int64_t, OfBug> bugs_;
  std::map<std::string, int64_t> last_judged_;  // Each test's last build before this one.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_STORE_EXAMPLES_H_
