#ifndef GLITCHWATCH_RESULTS_HISTORY_HISTORY_H_
#define GLITCHWATCH_RESULTS_HISTORY_HISTORY_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frame/result.h"
#include "results/report/judged/gap.h"

namespace glitchwatch {

// One test, played once on one machine. Builds are counted from 0, from the oldest.
struct TestRun {
  int build = 0;
  std::string test;
  std::string machine;  // Each of these may be empty.
  std::string command;
  std::string model;  // Its hash.
  double seconds = 0;
  double median_ms = 0;  // Of its frame times. 0 if it has none.
  double p99_ms = 0;
  std::vector<Gap> gaps;        // Their times are from its first frame.
  std::optional<Context> tags;  // Release 0.2.0 kept none.
  Context lane;                 // See lanes.h.

  // Why it says little or nothing of its test. Empty if it was judged.
  std::string Problem() const;
};

struct Sighting {
  int64_t id = 0;
  const TestRun* run = nullptr;
  std::string inspector;
  std::string kind;  // Its category or, without one, its look.
  double start_time = 0;
  double end_time = 0;
  double severity = 0;
  Region region;
  std::string context;
  bool pictured = false;
  std::string causes;  // One on each line.
};

enum class BugStatus : uint8_t { kNew, kBack, kOpen, kFixed };
enum class Presence : uint8_t { kUnknown, kAbsent, kSeen };

// What became of a bug from build to build.
struct Course {
  BugStatus status = BugStatus::kNew;
  int first_build = 0;
  int last_build = 0;
  int since_build = 0;  // Where it last appeared: its first build, or the one it came back in.
  std::optional<int> last_good_build;  // Before that.
  std::optional<int> fixed_build;
  bool flaky = false;
  // It last came or went in the very build in which the model changed, which may be the reason.
  bool with_new_model = false;
  std::vector<std::string>
      waiting_for;                 // Tests that showed it, and that the last build did not judge.
  std::vector<Presence> presence;  // In each build.
};

struct Bug {
  int64_t id = 0;
  std::string title;  // A tester's, or else the commonest kind of its sightings.
  std::string ticket;
  bool false_alarm = false;
  bool titled_by_tester = false;
  std::optional<int> closed_in;     // The build in which a tester called it fixed.
  std::vector<Sighting> sightings;  // In order of build. Never empty.
  Course course;

  // The worst of those with pictures, since it last appeared if any of those has them.
  const Sighting& Best() const;
  // Each in order, and once.
  std::vector<std::string> Tests() const;
  std::vector<std::string> Machines() const;
};

// All of a store but its pictures.
struct History {
  struct Build {
    std::string name;
    std::string added;  // In UTC, as RFC 3339.
  };

  std::vector<Build> builds;
  std::map<int64_t, TestRun> runs;
  std::map<std::string, std::multimap<int, const TestRun*>> tests;  // Their runs, by build.
  std::vector<Bug> bugs;  // New ones first, then by status.
  std::vector<Bug> false_alarms;

  History() = default;
  History(History&&) = default;  // Its parts point at one another, so it is never copied.

  int LastBuild() const { return static_cast<int>(builds.size()) - 1; }
  // Whether the last build is the one that brought this status about.
  bool IsNews(const Bug& bug) const;
  // Such as "2 new, 1 back, 1 fixed, 5 still open."
  std::string Verdict() const;
  // A line for each test that was in the last build or the one before it on its branch, and was not
  // judged in the last.
  std::vector<std::string> NotJudged() const;
};

std::string_view StatusName(BugStatus status);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_HISTORY_H_
