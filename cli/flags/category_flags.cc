#include "cli/category_commands.h"
#include "cli/flags/flag_parts.h"

namespace glitchwatch {
namespace {

void AddCluster(Parser& parser) {
  auto [app, command] =
      parser.Add<ClusterCommand>("cluster", "Group the bugs that scans found by their kind",
                                 "cluster results/* --json clusters.json");
  app->add_option("OUT_DIR", command.folders, "Folders that scan wrote")
      ->required()
      ->type_name("FOLDER");
  app->add_option("--json", command.json, "Write the events with their groups here")
      ->type_name("FILE");
  app->add_option("--html", command.html, "The page; by default clusters.html, beside the JSON")
      ->type_name("FILE");
  app->add_option("--earlier", command.earlier,
                  "An earlier run's JSON, to tell which groups are new")
      ->type_name("FILE");
  app->add_option_function<std::string>(
         "--method",
         [&command](const std::string& name) {
           command.grouping.method = ParseMethod(name).value_or(Method::kDefault);
         },
         "The curve methods are the paper's; embedding is what one model's network saw")
      ->check(CLI::IsMember({"default", "event-curve", "video-curve", "embedding"}));
  AddCatalog(*app, command.catalog)
      ->description("With a curve method, name groups after this catalog's curves");
  app->add_option("--eps", command.grouping.eps,
                  "How near neighbours are; by default chosen from the events")
      ->check(AboveZero());
  app->add_option("--min-points", command.grouping.least_points, "The smallest group")
      ->check(AboveZero())
      ->capture_default_str();
}

void AddCatalogActions(Parser& parser) {
  using Action = CatalogCommand::Action;
  CLI::App* parent =
      parser.root.add_subcommand("catalog", "Keep named examples of bugs")->require_subcommand(1);
  parent->footer("Example: glitchwatch catalog add bugs.gwc examples -m game.gwm");
  const auto action = [&](Action which, const char* name, const char* description,
                          const char* example) {
    const auto added = parser.Add<CatalogCommand>(name, description, example, parent);
    added.second.action = which;
    AddFile(*added.first, "CATALOG", added.second.catalog, "")->required();
    return added;
  };

  auto [add, adding] =
      action(Action::kAdd, "add", "Add each clip's worst bug, named after its folder",
             "catalog add bugs.gwc examples -m game.gwm");
  AddPaths(*add, "CLIPS", adding.clips, "Recordings, or folders of them");
  add->add_option("--category", adding.category, "Use this name instead");
  AddModel(*add, adding.model)->required();
  AddConfig(*add, adding.config);
  AddCompute(*add, adding.compute);

  auto [name, naming] =
      action(Action::kName, "name", "Add a group that cluster found, under a name",
             "catalog name bugs.gwc clusters.json 0 'missing texture'");
  AddFile(*name, "CLUSTERS", naming.clusters, "What cluster --json wrote")->required();
  name->add_option("GROUP", naming.group, "The group's number")->required();
  name->add_option("CATEGORY", naming.category)->required();

  action(Action::kList, "list", "List the examples", "catalog list bugs.gwc");
  constexpr const char* kWhich = "A category, or '#N' for one example";
  auto [rename, renaming] =
      action(Action::kRename, "rename", "Give a category, or one example, another name",
             "catalog rename bugs.gwc tear 'screen tear'");
  rename->add_option("WHICH", renaming.which, kWhich)->required();
  rename->add_option("CATEGORY", renaming.category)->required();
  auto [remove, removing] = action(Action::kRemove, "remove", "Remove a category, or one example",
                                   "catalog remove bugs.gwc '#3'");
  remove->add_option("WHICH", removing.which, kWhich)->required();
}

void AddLearn(Parser& parser) {
  auto [app, command] =
      parser.Add<LearnOptions>("learn", "Feed a report's marks back into the model and the catalog",
                               "learn marks.json results -m game.gwm --catalog bugs.gwc");

  AddFile(*app, "MARKS", command.marks, "What report.html exported")->required();
  AddPaths(*app, "OUT_DIR", command.results, "The folder that the report is in");
  AddModel(*app, command.model)
      ->description(
          "It will pass the pictures that were marked as not a bug; 'excuses remove' takes a mark "
          "back");
  AddCatalog(*app, command.catalog)->description("It gets the events that were given names");
  AddFile(*app, "--known", command.known, "Never take these known bugs as normal");
}

}  // namespace

void AddCategoryCommands(Parser& parser) {
  AddCluster(parser);
  AddCatalogActions(parser);
  AddLearn(parser);
}

}  // namespace glitchwatch
