#include "cli/flags.h"

#include <cmath>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace glitchwatch {
namespace {

constexpr const char* kDataSetHelp = "A folder for each kind of bug, and one named normal";

// CLI11's own range checks pass NaN, and print the largest double in full.
CLI::Validator AboveZero() {
  return {[](const std::string& text) {
            double value = 0;
            return absl::SimpleAtod(text, &value) && std::isfinite(value) && value > 0
                       ? ""
                       : "'" + text + "' is not a number above 0";
          },
          ""};
}

Size ParseSize(const std::string& text) {
  const std::vector<std::string> sides = absl::StrSplit(text, absl::ByAnyChar("xX"));
  Size size;
  if (sides.size() > 2 || !absl::SimpleAtoi(sides.front(), &size.width) ||
      !absl::SimpleAtoi(sides.back(), &size.height)) {
    throw CLI::ValidationError("--size", "'" + text + "' is not WIDTHxHEIGHT, such as 128x96");
  }
  return size;
}

void AddCompute(CLI::App& app, ComputeOptions& compute) {
  app.add_option("--device", compute.device, "auto, cpu, cuda or cuda:N")->capture_default_str();
  app.add_option("--precision", compute.precision,
                 "auto, fp32 or bf16; auto is bf16 on CPUs that have it")
      ->capture_default_str();
  app.add_option("--threads", compute.threads,
                 "Threads for the network; by default one for each core")
      ->check(CLI::Range(1, 1024).description(""));
}

template <typename Rate>
void AddFalseAlarms(CLI::App& app, Rate& rate) {
  app.add_option("--false-alarms-per-hour", rate,
                 "How often clean play may be reported; a higher rate catches more bugs")
      ->check(AboveZero())
      ->default_str(absl::StrCat(kDefaultFalseAlarmsPerHour));
}

void AddImageRate(CLI::App& app, double& rate) {
  app.add_option("--fps", rate, "The frame rate of image folders and episodes")
      ->check(AboveZero())
      ->capture_default_str();
}

CLI::Option* AddModel(CLI::App& app, std::filesystem::path& model) {
  return app.add_option("-m,--model", model, "A model made by train")->type_name("FILE");
}

CLI::Option* AddCatalog(CLI::App& app, std::filesystem::path& catalog) {
  return app.add_option("--catalog", catalog, "Name bugs after this catalog's examples")
      ->type_name("FILE");
}

CLI::App* AddTrain(CLI::App& root, TrainOptions& options) {
  CLI::App* app = root.add_subcommand(
      "train", "Learn what a game normally looks like from bug-free recordings");
  app->footer("Example: glitchwatch train captures/clean -o game.gwm --minutes 15");
  app->add_option("CLEAN", options.inputs, "Videos, image folders, or folders of them")
      ->required()
      ->type_name("PATH");
  app->add_option("-o,--output", options.output, "The model to write")
      ->required()
      ->type_name("FILE");
  app->add_option("--minutes", options.minutes,
                  "Finish within this time; 15 unless --steps is given")
      ->check(AboveZero());
  app->add_option("--steps", options.steps, "Take this many steps; with --seed, a repeatable run")
      ->check(AboveZero());
  app->add_option("--seed", options.seed, "Seeds everything random")->capture_default_str();
  app->add_option_function<std::string>(
         "--preset",
         [&options](const std::string& name) {
           options.preset = ParsePreset(name).value_or(Preset::kDefault);
         },
         "paper is the published network: far slower, and worse")
      ->check(CLI::IsMember({"default", "paper"}));
  app->add_flag("--color", options.color, "Look at colour as well as brightness");
  app->add_option_function<std::string>(
         "--size", [&options](const std::string& text) { options.size = ParseSize(text); },
         "The network's input; by default about 128x96, in the footage's shape")
      ->type_name("WxH");
  app->add_option("--window", options.window, "Frames that the network sees at once")
      ->capture_default_str();
  app->add_option("--step", options.step,
                  "Score every Nth frame; the others repeat the score before")
      ->capture_default_str();
  AddImageRate(*app, options.image_rate);
  AddCompute(*app, options.compute);
  return app;
}

CLI::App* AddScan(CLI::App& root, ScanCommand& command) {
  CLI::App* app = root.add_subcommand("scan", "Look for bugs in recordings");
  app->footer("Example: glitchwatch scan captures/nightly -m game.gwm -o results");
  app->add_option("INPUT", command.options.inputs, "Videos, image folders, or folders of them")
      ->required()
      ->type_name("PATH");
  CLI::Option* model = AddModel(*app, command.model);
  CLI::Option* catalog = AddCatalog(*app, command.catalog);
  app->add_option("--server", command.server, "Score on this server instead")
      ->type_name("HOST:PORT")
      ->excludes(model, catalog);
  app->add_option("-o,--output", command.options.output, "The folder for the results")
      ->required()
      ->type_name("FOLDER");
  AddFalseAlarms(*app, command.false_alarms_per_hour);
  AddImageRate(*app, command.options.image_rate);
  AddCompute(*app, command.compute);
  app->callback([&command] {
    if (command.model.empty() && command.server.empty())
      throw CLI::RequiredError("--model or --server");
  });
  return app;
}

CLI::App* AddServe(CLI::App& root, ServeCommand& command) {
  CLI::App* app = root.add_subcommand("serve", "Score streams of frames over gRPC");
  app->footer("Example: glitchwatch serve -m game.gwm --listen 127.0.0.1:50051");
  AddModel(*app, command.model)->required();
  AddCatalog(*app, command.catalog);
  app->add_option("--listen", command.options.listen, "Port 0 takes any free one")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  app->add_option("--max-streams", command.options.max_streams, "Refuse streams past this many")
      ->check(AboveZero())
      ->capture_default_str();
  AddFalseAlarms(*app, command.options.false_alarms_per_hour);
  AddCompute(*app, command.compute);
  return app;
}

CLI::App* AddEval(CLI::App& root, EvalCommand& command) {
  CLI::App* app = root.add_subcommand("eval", "Measure a model on labelled recordings");
  app->footer("Example: glitchwatch eval labelled -m game.gwm --json eval.json");
  app->add_option("DATASET", command.data_set, kDataSetHelp)->required()->type_name("FOLDER");
  AddModel(*app, command.model)->required();
  app->add_option("--json", command.json, "Write the figures here")->type_name("FILE");
  app->add_option("--roc", command.roc, "Write ROC plots here, as SVG")->type_name("FILE");
  AddFalseAlarms(*app, command.false_alarms_per_hour);
  app->add_option("--per-kind", command.most_per_kind,
                  "Use only the first N recordings of each kind")
      ->check(AboveZero());
  app->add_option("--mask-threshold", command.scoring.mask_threshold,
                  "A frame is buggy when its mask has more pixels than this")
      ->check(CLI::Range(0, INT_MAX).description(""))
      ->capture_default_str();
  AddImageRate(*app, command.scoring.image_rate);
  AddCompute(*app, command.compute);
  return app;
}

CLI::App* AddSplit(CLI::App& root, SplitCommand& command) {
  CLI::App* app =
      root.add_subcommand("split", "Split labelled recordings 70/30 for train and eval");
  app->footer("Example: glitchwatch split recordings -o labelled --seed 1");
  app->add_option("DATASET", command.data_set, kDataSetHelp)->required()->type_name("FOLDER");
  app->add_option("-o,--output", command.output, "A new folder, for links to the recordings")
      ->required()
      ->type_name("FOLDER");
  app->add_option("--seed", command.seed, "Chooses the split")->capture_default_str();
  return app;
}

CLI::App* AddCluster(CLI::App& root, ClusterCommand& command) {
  CLI::App* app = root.add_subcommand("cluster", "Group the bugs that scans found by their kind");
  app->footer("Example: glitchwatch cluster results/* --json clusters.json");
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
         "The curve methods are the paper's")
      ->check(CLI::IsMember({"default", "event-curve", "video-curve"}));
  AddCatalog(*app, command.catalog)
      ->description("With a curve method, name groups after this catalog's curves");
  app->add_option("--eps", command.grouping.eps,
                  "How near neighbours are; by default chosen from the events")
      ->check(AboveZero());
  app->add_option("--min-points", command.grouping.least_points, "The smallest group")
      ->check(AboveZero())
      ->capture_default_str();
  return app;
}

CLI::App* AddCatalogActions(CLI::App& root, CatalogCommand& command) {
  using Action = CatalogCommand::Action;
  CLI::App* app =
      root.add_subcommand("catalog", "Keep named examples of bugs")->require_subcommand(1);
  app->footer("Example: glitchwatch catalog add bugs.gwc examples -m game.gwm");
  const auto action = [&](Action which, const char* name, const char* description) {
    CLI::App* sub = app->add_subcommand(name, description)->callback([&command, which] {
      command.action = which;
    });
    sub->add_option("CATALOG", command.catalog)->required()->type_name("FILE");
    return sub;
  };
  CLI::App* add = action(Action::kAdd, "add", "Add each clip's worst bug, named after its folder");
  add->add_option("CLIPS", command.clips, "Recordings, or folders of them")
      ->required()
      ->type_name("PATH");
  add->add_option("--category", command.category, "Use this name instead");
  AddModel(*add, command.model)->required();
  AddCompute(*add, command.compute);
  CLI::App* name = action(Action::kName, "name", "Add a group that cluster found, under a name");
  name->add_option("CLUSTERS", command.clusters, "What cluster --json wrote")
      ->required()
      ->type_name("FILE");
  name->add_option("GROUP", command.group, "The group's number")->required();
  name->add_option("CATEGORY", command.category)->required();
  action(Action::kList, "list", "List the examples");
  CLI::App* rename =
      action(Action::kRename, "rename", "Give a category, or one example, another name");
  for (CLI::App* sub :
       {rename, action(Action::kRemove, "remove", "Remove a category, or one example")}) {
    sub->add_option("WHICH", command.which, "A category, or '#N' for one example")->required();
  }
  rename->add_option("CATEGORY", command.category)->required();
  return app;
}

}  // namespace

std::variant<Command, ExitStatus> ParseFlags(int argc, const char* const* argv, Console& console) {
  CLI::App root("Finds visual bugs in game footage, after learning from bug-free play.",
                "glitchwatch");
  root.set_version_flag("--version", "glitchwatch " GLITCHWATCH_VERSION);
  root.require_subcommand(0, 1);
  root.footer("Exit status: 0 for success and no bug, 1 for bugs found, 2 for an error.");
  TrainCommand train;
  ScanCommand scan;
  ServeCommand serve;
  EvalCommand eval;
  SplitCommand split;
  ClusterCommand cluster;
  CatalogCommand catalog;
  const CLI::App* train_app = AddTrain(root, train.options);
  const CLI::App* scan_app = AddScan(root, scan);
  const CLI::App* serve_app = AddServe(root, serve);
  const CLI::App* cluster_app = AddCluster(root, cluster);
  const CLI::App* catalog_app = AddCatalogActions(root, catalog);
  const CLI::App* eval_app = AddEval(root, eval);
  const CLI::App* split_app = AddSplit(root, split);
  try {
    root.parse(argc, argv);
  } catch (const CLI::Success& request) {
    root.exit(request);
    return ExitStatus::kSuccess;
  } catch (const CLI::ParseError& error) {
    console.Error(absl::StrCat(error.what(), "; see --help"));
    return ExitStatus::kError;
  }
  if (train_app->parsed()) return train;
  if (scan_app->parsed()) return scan;
  if (serve_app->parsed()) return serve;
  if (cluster_app->parsed()) return cluster;
  if (catalog_app->parsed()) return catalog;
  if (eval_app->parsed()) return eval;
  if (split_app->parsed()) return split;
  std::fputs(root.help().c_str(), stderr);
  return ExitStatus::kError;
}

}  // namespace glitchwatch
