#include "cli/flags/flag_parts.h"
#include "cli/history/history_commands.h"

namespace glitchwatch {
namespace {

template <typename T>
std::pair<CLI::App*, T&> AddWithStore(Parser& parser, CLI::App* parent, const char* name,
                                      const char* description, const char* example) {
  const auto added = parser.Add<T>(name, description, example, parent);
  AddFile(*added.first, "STORE", added.second.store, "The history's file")->required();
  return added;
}

void AddBugNumber(CLI::App& app, int64_t& bug) {
  app.add_option("BUG", bug, "Its number in the history's report")->required();
}

void AddHistoryEdits(Parser& parser, CLI::App* parent) {
  using Action = HistoryEditCommand::Action;
  const auto action = [&](Action which, const char* name, const char* description,
                          const char* example) {
    const auto added = AddWithStore<HistoryEditCommand>(parser, parent, name, description, example);
    added.second.action = which;
    if (which != Action::kPrune) AddBugNumber(*added.first, added.second.bug);
    return added;
  };
  auto [join, joining] = action(Action::kJoin, "join", "Make several entries one bug",
                                "history join history.db 12 15");
  join->add_option("OTHER", joining.others, "The other entries' numbers")->required();

  auto [split, splitting] =
      action(Action::kSplit, "split", "Move some of a bug's sightings to an entry of their own",
             "history split history.db 12 340 344");
  split->add_option("SIGHTING", splitting.others, "Their numbers on the bug's page");
  split->add_option("--test", splitting.tests, "Move all those of this test")
      ->type_name("NAME")
      ->allow_extra_args(false);

  auto [set, setting] = action(Action::kSet, "set", "Give a bug a ticket or a title, or close it",
                               "history set history.db 12 --ticket GAME-812");
  CLI::App* changes = set->add_option_group("Changes")->require_option();
  changes->add_option("--ticket", setting.edit.ticket, "Its name in your tracker");
  changes->add_option("--title", setting.edit.title, "What it is, in your words");
  changes->add_flag("--not-a-bug,!--a-bug", setting.edit.false_alarm,
                    "Count it as a false alarm, or no longer");
  changes->add_flag("--fixed", setting.edit.fixed,
                    "Call it fixed, though a test that showed it no longer runs");

  auto [prune, pruning] =
      action(Action::kPrune, "prune", "Drop old pictures and clips, but for each bug's best",
             "history prune history.db --keep-builds 30");
  prune->add_option("--keep-builds", pruning.kept_builds, "Keep all those of the last builds")
      ->check(CLI::Range(0, 1'000'000).description(""))
      ->capture_default_str();
}

}  // namespace

void AddHistoryCommands(Parser& parser) {
  CLI::App* parent = parser.root.add_subcommand("history", "Follow bugs from build to build")
                         ->require_subcommand(1);
  parent->footer("Example: glitchwatch history add history.db results --build 4127");
  constexpr const char* kResults = "Folders that scan, watch, serve or merge wrote";

  auto [add, adding] = AddWithStore<HistoryAddOptions>(
      parser, parent, "add", "Add a build's results; the first starts the history",
      "history add history.db results --build 4127");
  AddPaths(*add, "OUT_DIR", adding.folders, kResults);
  add->add_option("--build", adding.build,
                  "Its name; builds are in the order of their numbers, or else as they were added")
      ->required()
      ->type_name("NAME");
  add->add_option("--after", adding.after, "The build that it follows, if that is not the last")
      ->type_name("NAME");
  AddFile(*add, "--known", adding.known, "Take tickets from this file of known bugs");

  auto [report, reporting] = AddWithStore<HistoryReportCommand>(
      parser, parent, "report", "Write the pages, a summary and a ticket for each bug",
      "history report history.db -o site");
  AddFolder(*report, "-o,--output", reporting.output, "The folder for them");

  auto [check, checking] = AddWithStore<HistoryCheckCommand>(
      parser, parent, "check",
      "For git bisect: exit with 1 if results show one bug, 0 if not, 125 if they cannot tell",
      "history check history.db 12 results");
  AddBugNumber(*check, checking.bug);
  AddPaths(*check, "OUT_DIR", checking.folders, kResults);
  AddHistoryEdits(parser, parent);
}

}  // namespace glitchwatch
