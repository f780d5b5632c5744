#include "cli/flags/flag_parts.h"
#include "cli/project_commands.h"

namespace glitchwatch {
namespace {

void AddImports(CLI::App& app, InitOptions& options) {
  Imports& imports = options.imports;
  for (CLI::Option* option :
       {AddModel(app, imports.model)->description("A model, in place of training one"),
        AddFolder(app, "--baseline", imports.baselines, "A folder of baselines")->required(false),
        AddFile(app, "--known", imports.known_bugs, "A file of known bugs"),
        AddCatalog(app, imports.catalog)->description("A catalog"),
        AddFile(app, "--history", imports.history, "A history"), AddConfig(app, imports.config),
        AddFile(app, "--suite", options.suite, "A suite, which stays where it is")}) {
    option->group("Bring in what you have");
  }
}

void AddInit(Parser& parser) {
  auto [app, options] = parser.Add<InitOptions>(
      "init", "Make tests of a game, or of recordings or screenshots, in the folder glitchwatch",
      "init --headless -- ./game --windowed");
  app->add_option("GAME", options.subject,
                  "The game and its arguments, after --, or a folder; with none, it resumes")
      ->type_name("");
  app->add_option("--minutes", options.minutes, "About how long it may take")
      ->check(AboveZero())
      ->capture_default_str();
  app->add_option("--keys", options.keys, "The keys that it may press, such as left,right,space")
      ->type_name("LIST");
  AddFile(*app, "--script", options.script, "What to do first, to get from the menu into play");
  AddFolder(*app, "--home", options.home,
            "Start each run from a copy of this home folder, with its saves")
      ->required(false);
  app->add_flag("--headless", options.headless,
                "Run it on a screen that no one sees, as it is where there is no screen");
  app->add_flag("--free-play", options.free_play,
                "The play is never the same twice: approve nothing, and let a model judge");
  app->add_flag_callback(
      "--fast", [&options] { options.preset = kFastPreset; },
      "Train the fast preset, which needs no download");
  AddImports(*app, options);
}

void AddCheck(Parser& parser) {
  auto [app, options] = parser.Add<CheckOptions>(
      "check", "Judge the build by the project's tests, and add it to the history",
      "check --shard 1/4");
  CLI::Option* folder = AddFolder(*app, "FOLDER", options.folder,
                                  "Recordings or screenshots, in place of the settings' folder")
                            ->required(false);
  const auto not_empty = [](const std::string& text) { return text.empty() ? "is empty" : ""; };
  CLI::Option* build = app->add_option("--build", options.build.name,
                                       "Its name; by default its commit, from CI or git");
  for (CLI::Option* option :
       {build, app->add_option("--branch", options.build.branch, "By default from CI or git"),
        app->add_option(
            "--base", options.build.base,
            "The branch whose bugs are not this one's; by default from CI or the settings")})
    option->type_name("NAME")->check(not_empty);
  CLI::Option* tags =
      AddTags(*app, options.tags)->description("The kind of machine, such as gpu=amd");
  CLI::Option* shard =
      app->add_option("--shard", options.shard, "Run only the Ith of every N tests")
          ->type_name("I/N");
  CLI::Option* test = app->add_option("--test", options.tests, "Run only this test")
                          ->type_name("NAME")
                          ->allow_extra_args(false);
  app->add_option("--jobs", options.jobs, "Tests at once; by default one for each core, up to 8")
      ->check(CLI::Range(1, 128).description(""));
  CLI::Option* output =
      AddFolder(*app, "-o,--output", options.output, "Write here, and leave the history alone")
          ->required(false);
  AddPaths(*app, "--join", options.shards,
           "Play nothing, and make one check of these shards' results")
      ->required(false)
      ->excludes(folder, build, tags, shard, test, output);
}

void AddReview(Parser& parser) {
  auto [app, command] = parser.Add<ReviewCommand>(
      "review", "Serve a page on which to accept, excuse and file the last check's bugs",
      "review --listen 127.0.0.1:8400");
  app->add_option("--listen", command.options.listen,
                  "Port 0 takes any free one; beyond loopback it needs TLS")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  CLI::Option* certificate = AddFile(*app, "--tls-cert", command.options.certificate,
                                     "Use TLS, with this certificate chain");
  certificate->needs(
      AddFile(*app, "--tls-key", command.options.key, "Its private key")->needs(certificate));
}

}  // namespace

void AddProjectCommands(Parser& parser) {
  AddInit(parser);
  AddCheck(parser);
  AddReview(parser);
}

}  // namespace glitchwatch
