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

CLI::Validator FromZeroTo(double most) {
  return {[most](const std::string& text) {
            double value = 0;
            return absl::SimpleAtod(text, &value) && value >= 0 && value <= most
                       ? ""
                       : absl::StrCat("'", text, "' is not a number from 0 to ", most);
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

CLI::Option* AddFile(CLI::App& app, const char* name, std::filesystem::path& file,
                     const char* help) {
  // An unset shell variable must not turn a safeguard off.
  return app.add_option(name, file, help)->type_name("FILE")->check([](const std::string& text) {
    return text.empty() ? "the name is empty" : "";
  });
}

CLI::Option* AddRemote(CLI::App& app, Remote& remote) {
  CLI::Option* server =
      app.add_option("--server", remote.address, "The server; unix:PATH also works")
          ->type_name("HOST:PORT");
  for (CLI::Option* option :
       {app.add_flag("--tls", remote.client.tls, "Use TLS; each --tls- option implies it"),
        AddFile(app, "--tls-ca", remote.client.authority,
                "Trust this authority instead of the system's"),
        AddFile(app, "--tls-cert", remote.client.certificate, "A client certificate"),
        AddFile(app, "--tls-key", remote.client.key, "Its private key"),
        AddFile(app, "--token-file", remote.token_file, "Send this file's first token")}) {
    option->group("With a server");
  }
  return server;
}

void AddStream(CLI::App& app, StreamOptions& stream) {
  app.add_option("--model-name", stream.model, "Which of the server's models")
      ->group("With a server")
      ->needs("--server");
  app.add_option("--reconnect-seconds", stream.reconnect_seconds,
                 "How long to wait for a server that has gone")
      ->check(FromZeroTo(1e6))
      ->capture_default_str()
      ->group("With a server");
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
  AddRemote(*app, command.remote)
      ->description("Score on this server instead")
      ->excludes(model, catalog);
  AddStream(*app, command.remote.stream);
  app->add_option("--jobs", command.jobs, "Recordings scanned at once; 8 with a server, or else 1")
      ->check(CLI::Range(1, 128).description(""));
  app->add_option("-o,--output", command.options.output, "The folder for the results")
      ->required()
      ->type_name("FOLDER");
  AddFalseAlarms(*app, command.false_alarms_per_hour);
  AddImageRate(*app, command.options.image_rate);
  AddCompute(*app, command.compute);
  app->callback([&command] {
    if (command.model.empty() && command.remote.address.empty())
      throw CLI::RequiredError("--model or --server");
  });
  return app;
}

void AddSecurity(CLI::App& app, SecurityOptions& options) {
  for (CLI::Option* option :
       {AddFile(app, "--tls-cert", options.certificate, "Use TLS, with this certificate chain"),
        AddFile(app, "--tls-key", options.key, "Its private key"),
        AddFile(app, "--tls-client-ca", options.client_authority,
                "Accept only clients that this authority signed"),
        AddFile(app, "--token-file", options.token_file,
                "Accept only clients with a token from this file"),
        app.add_flag("--allow-unauthenticated", options.allow_unauthenticated,
                     "Let anyone on the network use the server"),
        app.add_flag("--allow-open-metrics", options.allow_open_metrics,
                     "Let anyone on the network read the metrics")}) {
    option->group("Security");
  }
}

CLI::App* AddServe(CLI::App& root, ServerOptions& options) {
  CLI::App* app = root.add_subcommand("serve", "Score streams of frames over gRPC");
  app->footer("Example: glitchwatch serve -m game.gwm --listen 127.0.0.1:50051");
  app->add_option("-m,--model,--models", options.models,
                  "A model, or a folder of them; changes are picked up")
      ->required()
      ->type_name("PATH");
  AddCatalog(*app, options.catalog);
  app->add_option("--listen", options.listen, "Port 0 takes any free one; unix:PATH also works")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  app->add_option("--metrics", options.metrics, "Serve Prometheus metrics here")
      ->type_name("HOST:PORT");
  app->add_option("-o,--out", options.out, "Keep each stream's results in this folder")
      ->type_name("FOLDER");
  app->add_option("--out-limit-mib", options.out_limit_mib,
                  "Remove the oldest results past this size")
      ->check(AboveZero())
      ->capture_default_str();
  app->add_option("--max-streams", options.max_streams, "Refuse streams past this many")
      ->check(AboveZero())
      ->capture_default_str();
  app->add_option("--timeout-seconds", options.timeout_seconds,
                  "Drop a client that does not send, or read, for this long")
      ->check(AboveZero())
      ->capture_default_str();
  app->add_option("--drain-seconds", options.drain_seconds,
                  "How long streams may go on after SIGTERM")
      ->check(FromZeroTo(1e6))
      ->capture_default_str();
  AddFalseAlarms(*app, options.false_alarms_per_hour);
  AddCompute(*app, options.compute);
  AddSecurity(*app, options.security);
  return app;
}

CLI::App* AddHealth(CLI::App& root, HealthCommand& command) {
  CLI::App* app = root.add_subcommand("health", "Ask a server if it is ready, and list its models");
  app->footer("Example: glitchwatch health --server 127.0.0.1:50051");
  AddRemote(*app, command.remote)->capture_default_str();
  return app;
}

CLI::App* AddBench(CLI::App& root, BenchCommand& command) {
  CLI::App* app = root.add_subcommand("bench", "Measure a server's throughput and latency");
  app->footer("Example: glitchwatch bench --server 127.0.0.1:50051 --streams 16 --rate 30");
  AddRemote(*app, command.remote)->required();
  AddStream(*app, command.remote.stream);
  LoadOptions& load = command.load;
  app->add_option("--streams", load.streams, "How many games to play")
      ->check(CLI::Range(1, 4096).description(""))
      ->capture_default_str();
  app->add_option("--rate", load.rate, "Frames a second in each; 0 for as many as the server takes")
      ->check(FromZeroTo(1e5))
      ->capture_default_str();
  app->add_option("--seconds", load.seconds, "For how long")
      ->check(AboveZero() & FromZeroTo(1e5))
      ->capture_default_str();
  AddFile(*app, "--input", load.input,
          "Play this recording's first 900 frames, not a made-up pattern");
  AddFile(*app, "--json", command.json, "Write the figures here");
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
  HealthCommand health;
  BenchCommand bench;
  EvalCommand eval;
  SplitCommand split;
  ClusterCommand cluster;
  CatalogCommand catalog;
  const CLI::App* train_app = AddTrain(root, train.options);
  const CLI::App* scan_app = AddScan(root, scan);
  const CLI::App* serve_app = AddServe(root, serve.options);
  const CLI::App* health_app = AddHealth(root, health);
  const CLI::App* bench_app = AddBench(root, bench);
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
  if (health_app->parsed()) return health;
  if (bench_app->parsed()) return bench;
  if (cluster_app->parsed()) return cluster;
  if (catalog_app->parsed()) return catalog;
  if (eval_app->parsed()) return eval;
  if (split_app->parsed()) return split;
  std::fputs(root.help().c_str(), stderr);
  return ExitStatus::kError;
}

}  // namespace glitchwatch
