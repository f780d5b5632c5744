#include "results/history/course.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "detect/events/event_tracker.h"
#include "detect/inspectors/inspector_set.h"
#include "results/history/lanes.h"
#include "results/report/judged/judged.h"
#include "results/report/wording.h"

namespace glitchwatch {
namespace {

// Runs of one test differ a little in length, so one need only reach this far into a bug, or this
// near to a crash.
constexpr double kLeastReach = 0.9;
// It is flaky if it went, came and went again within this many of the last builds.
constexpr int kFlakyChanges = 3;
constexpr int kFlakyBuilds = 20;

// A test that showed the bug when it was last judged.
struct Showing {
  const Sighting* sighting;
  bool on_its_machine_only;  // Another machine ran the same test of the same build, and was clean.
};

class Follower {
 public:
  Follower(const Bug& bug, const History& history) : bug_(bug), history_(history) {
    for (const Sighting& sighting : bug.sightings) buggy_runs_.insert(sighting.run);
  }

  Course Follow() {
    course_.first_build = bug_.sightings.front().run->build;
    course_.last_build = bug_.sightings.back().run->build;
    course_.presence.resize(history_.builds.size());
    for (int build = course_.first_build; build <= history_.LastBuild(); ++build) {
      const auto seen = std::ranges::equal_range(
          bug_.sightings, build, {}, [](const Sighting& one) { return one.run->build; });
      Step(build, seen);
    }
    course_.flaky |= std::ranges::count_if(changes_, [this](int build) {
                       return build > history_.LastBuild() - kFlakyBuilds;
                     }) >= kFlakyChanges;
    std::set<std::string> waiting;
    for (const auto& [place, showing] : showing_) {
      if (showing.sighting->run->build < history_.LastBuild()) waiting.insert(std::get<0>(place));
    }
    course_.waiting_for.assign(waiting.begin(), waiting.end());
    if (showing_.empty()) {
      course_.status = BugStatus::kFixed;
    } else if (course_.since_build < history_.LastBuild()) {
      course_.status = BugStatus::kOpen;
    } else if (course_.since_build > course_.first_build) {
      course_.status = BugStatus::kBack;
    }
    return std::move(course_);
  }

 private:
  // A run of that build which could have shown it, and did not. Null if there is none.
  template <typename Allowed>
  const TestRun* CleanRun(const Sighting& sighting, int build, Allowed allowed) const {
    const auto [first, end] = history_.tests.at(sighting.run->test).equal_range(build);
    const auto clean = std::find_if(first, end, [&](const auto& entry) {
      const TestRun& run = *entry.second;
      return allowed(run.machine == sighting.run->machine) && !buggy_runs_.contains(&run) &&
             WhyNotShown(run, sighting).empty();
    });
    return clean == end ? nullptr : clean->second;
  }

  const TestRun* CleanRun(const Showing& showing, int build) const {
    return CleanRun(*showing.sighting, build,
                    [&showing](bool same) { return same || !showing.on_its_machine_only; });
  }

  static bool ByAnotherModel(const Sighting& sighting, const TestRun& run) {
    return sighting.inspector == kRegularityInspector && sighting.run->model != run.model;
  }

  void Step(int build, std::span<const Sighting> seen) {
    const bool was_present = !showing_.empty();
    bool by_another_model = false;
    std::erase_if(showing_, [&](const auto& entry) {
      const TestRun* clean = CleanRun(entry.second, build);
      if (clean != nullptr) by_another_model = ByAnotherModel(*entry.second.sighting, *clean);
      return clean != nullptr;
    });
    for (const Sighting& sighting : seen) Note(sighting);
    if (!seen.empty() && !was_present) Appear(build);
    if (bug_.closed_in == build) showing_.clear();
    if (showing_.empty() && (was_present || !seen.empty())) {
      course_.fixed_build = build;
      course_.with_new_model = by_another_model;
      changes_.push_back(build);
    }
    if (showing_.empty()) course_.presence[build] = Presence::kAbsent;
    if (!seen.empty()) course_.presence[build] = Presence::kSeen;
  }

  void Note(const Sighting& sighting) {
    const TestRun& run = *sighting.run;
    const bool alone = CleanRun(sighting, run.build, std::logical_not()) != nullptr;
    // The same machine played the same test twice, with two results.
    course_.flaky |= run.build > history_.LastBuild() - kFlakyBuilds &&
                     CleanRun(sighting, run.build, std::identity()) != nullptr;
    const bool own = alone || showing_.contains({run.test, run.lane, run.machine});
    Showing& showing =
        showing_.try_emplace({run.test, run.lane, own ? run.machine : ""}, &sighting, alone)
            .first->second;
    // A build's sightings are in order of time, and a run need only reach the first.
    if (showing.sighting->run->build < run.build) showing.sighting = &sighting;
  }

  void Appear(int build) {
    if (build > course_.first_build) changes_.push_back(build);
    course_.since_build = build;
    course_.fixed_build = course_.last_good_build = std::nullopt;
    course_.with_new_model = false;
    for (int earlier = build - 1; earlier >= 0; --earlier) {
      for (const auto& [place, showing] : showing_) {
        const TestRun* clean = CleanRun(showing, earlier);
        if (clean == nullptr || course_.presence[earlier] == Presence::kSeen) continue;
        course_.last_good_build = earlier;
        course_.presence[earlier] = Presence::kAbsent;
        course_.with_new_model = ByAnotherModel(*showing.sighting, *clean);
        return;
      }
    }
  }

  const Bug& bug_;
  const History& history_;
  std::set<const TestRun*> buggy_runs_;
  // By test and lane, and by machine where that matters.
  std::map<std::tuple<std::string, Context, std::string>, Showing> showing_;
  std::vector<int> changes_;  // The builds in which it went or came back.
  Course course_;
};

}  // namespace

std::string WhyNotShown(const TestRun& run, const Sighting& sighting) {
  const TestRun& earlier = *sighting.run;
  if (!IsInLaneOf(run, earlier)) {
    return absl::StrCat("is of another branch or kind of machine than the bug (",
                        earlier.lane.empty() ? "the main branch" : Describe(earlier.lane), ")");
  }
  // These are about how a run went, and have no moment in the picture.
  const bool of_the_run = std::ranges::count(kRunInspectors, sighting.inspector) > 0 ||
                          sighting.inspector == kStuckScreenInspector;
  std::vector<Gap> gaps = run.gaps;
  std::erase_if(gaps, [&](const Gap& gap) {
    return (of_the_run && gap.cause == Gap::Cause::kNotPlay) ||
           (gap.cause == Gap::Cause::kMasked && std::ranges::count(earlier.gaps, gap) > 0);
  });
  if (const Gap* gap = GapOver(
          gaps, {sighting.inspector, sighting.start_time, sighting.end_time, sighting.region}))
    return gap->what;
  // A longer wait for a level to load puts the same moment later.
  const bool both_known = run.tags.has_value() && earlier.tags.has_value();
  const auto played = [both_known](const TestRun& of, double time) {
    return time - (both_known ? SecondsNotPlayed(of.gaps, time) : 0);
  };
  const double from = played(earlier, sighting.start_time);
  const double needed = of_the_run
                            ? kLeastReach * from
                            : std::lerp(from, played(earlier, sighting.end_time), kLeastReach);
  constexpr double kRounding = 2e-3;
  return played(run, run.seconds) + kRounding < needed ? "ends before the bug's moment" : "";
}

Course FollowBug(const Bug& bug, const History& history) { return Follower(bug, history).Follow(); }

}  // namespace glitchwatch
