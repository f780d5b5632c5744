#include "results/history/site/charts.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "absl/strings/str_format.h"
#include "base/text/text.h"
#include "results/history/site/wording.h"

namespace glitchwatch {
namespace {

// A value for each build, and NaN for none.
struct Series {
  std::string_view name;
  std::vector<double> values;
};

double Median(std::vector<double> values) {
  if (values.empty()) return NAN;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// Whole characters, so that a commit's hash fits.
std::string Short(const std::string& name) {
  constexpr size_t kLongest = 12;
  size_t end = kLongest;
  if (name.size() <= end + 2) return EscapeMarkup(name);
  while (end > 0 && (name[end] & 0xC0) == 0x80) --end;
  return EscapeMarkup(name.substr(0, end)) + "…";
}

// Each point also has a dot, for it may have no neighbour.
std::string Line(std::span<const double> values, double width, double height, double top) {
  std::string path;
  for (size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    absl::StrAppendFormat(
        &path, "%c%.1f %.1fh0", i > 0 && !std::isnan(values[i - 1]) ? 'L' : 'M',
        width * (static_cast<double>(i) + 0.5) / static_cast<double>(values.size()),
        height * (1 - values[i] / top));
  }
  return path;
}

double Highest(std::span<const double> values) {
  double most = 0;
  for (const double value : values) most = std::fmax(most, value);
  return most;
}

std::string Chart(std::string_view title, std::span<const Series> lines, const History& history,
                  std::string_view note) {
  constexpr double kWidth = 560;
  constexpr double kHeight = 130;
  double most = 1;
  for (const Series& line : lines) most = std::max(most, Highest(line.values));
  const double step = std::pow(10, std::floor(std::log10(most)));
  const double top = step * std::floor(most / step + 1);
  std::string html = absl::StrFormat(
      R"(<article><h3>%1$s</h3><svg viewBox="-44 -10 612 164" role="img" aria-label="%1$s">)",
      title);
  for (const double share : {0.0, 0.5, 1.0}) {
    absl::StrAppendFormat(
        &html,
        R"(<path class="grid" d="M0 %1$gh%2$g"/><text x="-6" y="%1$g" dy="4" text-anchor="end">%3$g</text>)",
        kHeight * (1 - share), kWidth, top * share);
  }
  std::string legend;
  for (size_t i = 0; i < lines.size(); ++i) {
    const double last = lines[i].values.back();
    absl::StrAppendFormat(&html, R"(<path class="trend s%d" d="%s"/>)", i,
                          Line(lines[i].values, kWidth, kHeight, top));
    absl::StrAppendFormat(&legend, R"(<span class="key s%d">%s%s</span> )", i, lines[i].name,
                          std::isnan(last) ? "" : absl::StrFormat(": %.1f", last));
  }
  absl::StrAppendFormat(
      &html,
      R"(<text y="148">%s</text><text x="%g" y="148" text-anchor="end">%s</text></svg><p class="soft">%s</p><p class="soft">%s</p></article>)",
      Short(history.builds.front().name), kWidth, Short(history.builds.back().name), legend, note);
  return html;
}

std::string FrameTimeCells(const std::multimap<int, const TestRun*>& runs, int first, int last) {
  std::vector<double> times(last - first + 1, NAN);
  for (auto run = runs.lower_bound(first); run != runs.upper_bound(last); ++run) {
    double& time = times[run->first - first];
    if (run->second->p99_ms > 0) time = std::fmax(time, run->second->p99_ms);
  }
  const double top = 1.15 * Highest(times);
  if (top == 0) return "<td><td>";
  return absl::StrFormat(
      R"(<td><svg class="spark" viewBox="0 0 90 16" aria-hidden="true"><path class="trend s1" d="%s"/></svg><td class="soft">%s)",
      Line(times, 90, 16, top),
      std::isnan(times.back()) ? "" : absl::StrFormat("%.1f ms", times.back()));
}

}  // namespace

TestGrid::TestGrid(const History& history) : history_(history) {
  for (const Bug& bug : history.bugs) {
    std::set<const TestRun*> runs;
    for (const Sighting& sighting : bug.sightings) {
      if (runs.insert(sighting.run).second) bugs_.emplace(sighting.run, &bug);
    }
  }
}

std::string TestGrid::Cell(const std::string& test, int build) const {
  std::vector<const Bug*> bugs;
  std::string problem;
  const auto [first, end] = history_.tests.at(test).equal_range(build);
  for (auto run = first; run != end; ++run) {
    // One shard's lack of a test is no problem if another has it.
    if (FindGap(run->second->gaps, Gap::Cause::kMissing) != nullptr && std::next(first) != end)
      continue;
    if (problem.empty()) problem = run->second->Problem();
    for (auto [bug, stop] = bugs_.equal_range(run->second); bug != stop; ++bug) {
      if (std::ranges::count(bugs, bug->second) == 0) bugs.push_back(bug->second);
    }
  }
  if (first != end &&
      std::all_of(first, end, [](const auto& run) { return !run.second->Problem().empty(); }))
    problem = first->second->Problem();
  if (bugs.empty() && problem.empty()) return first == end ? "<td>" : R"(<td class="clean">)";
  std::string told = "Build " + history_.builds[build].name;
  if (bugs.empty())
    return absl::StrCat(R"(<td class="unjudged" title=")", EscapeMarkup(told + ": " + problem),
                        "\">?");
  const auto came = [build](const Bug* bug) {
    return bug->course.since_build == build || bug->course.first_build == build;
  };
  std::ranges::stable_partition(bugs, came);
  for (const Bug* bug : bugs) absl::StrAppend(&told, ", bug ", bug->id, ": ", bug->title);
  const bool fresh = came(bugs.front());
  return absl::StrFormat(
      R"(<td class="%s"><a href="%s" title="%s">%s</a>)", fresh ? "came" : "buggy",
      BugPath(*bugs.front()), EscapeMarkup(told),
      bugs.size() > 1 ? absl::StrCat(std::min<size_t>(bugs.size(), 9)) : (fresh ? "!" : "•"));
}

std::string TestGrid::Html(int last) const {
  constexpr size_t kMostQuietShown = 12;
  const int first = std::max(0, last - kBuildsInAGrid + 1);
  std::string head = R"(<div class="wide"><table class="tests"><tr><th>)";
  for (int build = first; build <= last; ++build) {
    const std::string& name = history_.builds[build].name;
    absl::StrAppend(&head, R"(<th scope="col" title=")", EscapeMarkup(name), "\"><span>",
                    Short(name), "</span>");
  }
  head += R"(<th colspan="2" class="soft">Frame time, p99)";
  // Those with the latest trouble come first.
  std::multimap<int, std::string, std::greater<>> rows;
  for (const auto& [test, runs] : history_.tests) {
    if (runs.lower_bound(first) == runs.upper_bound(last)) continue;
    std::string row =
        absl::StrFormat(R"(<tr><th scope="row" title="%1$s">%1$s)", EscapeMarkup(test));
    int trouble = -1;
    for (int build = first; build <= last; ++build) {
      const std::string cell = Cell(test, build);
      if (cell.back() != '>' || cell.ends_with("</a>")) trouble = build;
      row += cell;
    }
    rows.emplace(trouble, absl::StrCat(row, FrameTimeCells(runs, first, last), "\n"));
  }
  const size_t quiet = rows.count(-1);
  std::string shown;
  std::string folded;
  for (const auto& [trouble, row] : rows)
    (trouble < 0 && quiet > kMostQuietShown ? folded : shown) += row;
  constexpr std::string_view kEnd = "</table></div>";
  return absl::StrCat(
      R"(<p class="soft legend"><b class="came">!</b> a bug came <b class="buggy">•</b> it is still there )"
      R"(<b class="clean"></b> clean <b class="unjudged">?</b> not judged <b></b> did not run</p>)",
      shown.empty() ? "" : absl::StrCat(head, shown, kEnd),
      folded.empty() ? ""
                     : absl::StrCat("<details><summary>", quiet,
                                    " tests with no bug in these builds</summary>", head, folded,
                                    kEnd, "</details>"));
}

std::string Trends(const History& history) {
  const size_t builds = history.builds.size();
  std::vector<std::vector<double>> medians(builds);
  std::vector<std::vector<double>> slowest(builds);
  std::vector<double> hours(builds);
  for (const auto& [id, run] : history.runs) {
    hours[run.build] += run.seconds / 3600;
    if (run.median_ms <= 0) continue;
    medians[run.build].push_back(run.median_ms);
    slowest[run.build].push_back(run.p99_ms);
  }
  std::vector<Series> times = {{"Median"}, {"p99"}};
  Series alarms = {"False alarms", std::vector<double>(builds)};
  for (const Bug& bug : history.false_alarms) {
    for (const Sighting& sighting : bug.sightings) ++alarms.values[sighting.run->build];
  }
  for (size_t i = 0; i < builds; ++i) {
    times[0].values.push_back(Median(std::move(medians[i])));
    times[1].values.push_back(Median(std::move(slowest[i])));
    alarms.values[i] = hours[i] > 0 ? alarms.values[i] / hours[i] : NAN;
  }
  return absl::StrCat(R"(<div class="events">)",
                      Chart("Frame time, in ms", times, history,
                            "Of the middle run in each build. Each test's own is in the grid."),
                      Chart("False alarms an hour", {&alarms, 1}, history,
                            "Sightings of the entries marked with <code>history set "
                            "--not-a-bug</code>, by the hours of footage."),
                      "</div>");
}

std::string PresenceStrip(const Bug& bug, const History& history) {
  const int first = std::max(0, history.LastBuild() - kBuildsInAGrid + 1);
  std::map<Presence, std::string> paths;
  for (int build = first; build <= history.LastBuild(); ++build) {
    const Presence presence = bug.course.presence[build];
    absl::StrAppendFormat(&paths[presence], "M%d 14v-%d", 5 * (build - first) + 2,
                          presence == Presence::kSeen ? 14 : 4);
  }
  return absl::StrFormat(
      R"(<svg class="strip" width="%d" height="14" role="img" aria-label="Seen in the builds with a tall bar">)"
      R"(<path class="unknown" d="%s"/><path class="absent" d="%s"/><path class="seen" d="%s"/></svg>)",
      5 * (history.LastBuild() - first + 1), paths[Presence::kUnknown], paths[Presence::kAbsent],
      paths[Presence::kSeen]);
}

}  // namespace glitchwatch
