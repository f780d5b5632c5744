#include "results/history/site/texts.h"
#include "results/report/formats/json.h"

namespace glitchwatch {
namespace {

OrderedJson TextOrNull(const std::string& text) {
  return text.empty() ? OrderedJson() : OrderedJson(text);
}

OrderedJson BugJson(const Bug& bug, const Site& site) {
  const auto build = [&site](std::optional<int> number) {
    return number.has_value() ? OrderedJson(site.history.builds[*number].name) : OrderedJson();
  };
  const Course& course = bug.course;
  const Sighting& best = bug.Best();
  const auto found = site.pictures.find(best.id);
  const PicturePaths paths = found == site.pictures.end() ? PicturePaths() : found->second;
  OrderedJson builds = OrderedJson::array();
  for (int i = course.first_build; i <= course.last_build; ++i) {
    if (course.presence[i] == Presence::kSeen) builds.push_back(build(i));
  }
  return {{"id", bug.id},
          {"title", bug.title},
          {"status", StatusName(course.status)},
          {"flaky", course.flaky},
          {"first_build", build(course.first_build)},
          {"last_build", build(course.last_build)},
          {"since_build", build(course.since_build)},
          {"last_good_build", build(course.last_good_build)},
          {"fixed_build", build(course.fixed_build)},
          {"with_new_model", course.with_new_model},
          {"builds", builds},
          {"sightings", bug.sightings.size()},
          {"tests", bug.Tests()},
          {"machines", bug.Machines()},
          {"waiting_for", course.waiting_for},
          {"ticket", TextOrNull(bug.ticket)},
          {"page", BugPath(bug)},
          {"ticket_file", TicketPath(bug)},
          {"evidence",
           {{"sighting", best.id},
            {"build", build(best.run->build)},
            {"test", best.run->test},
            {"start_time", best.start_time},
            {"end_time", best.end_time},
            {"inspector", best.inspector},
            {"severity", best.severity},
            {"command", TextOrNull(best.run->command)},
            {"picture", TextOrNull(paths.seen)},
            {"reference", TextOrNull(paths.reference)},
            {"clip", TextOrNull(paths.clip)}}}};
}

}  // namespace

std::string HistoryJson(const Site& site) {
  const History& history = site.history;
  OrderedJson builds = OrderedJson::array();
  for (const History::Build& build : history.builds)
    builds.push_back({{"name", build.name}, {"added", build.added}});
  const auto all = [&site](const std::vector<Bug>& bugs) {
    OrderedJson list = OrderedJson::array();
    for (const Bug& bug : bugs) list.push_back(BugJson(bug, site));
    return list;
  };
  return JsonText({{"format", kHistoryJsonFormat},
                   {"verdict", history.Verdict()},
                   {"builds", builds},
                   {"not_judged", history.NotJudged()},
                   {"bugs", all(history.bugs)},
                   {"false_alarms", all(history.false_alarms)}},
                  1);
}

}  // namespace glitchwatch
