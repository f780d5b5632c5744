#include "cli/baseline/approve_command.h"
#include "cli/explore_command.h"
#include "cli/flags/flag_parts.h"
#include "cli/watch_command.h"

namespace glitchwatch {
namespace {

void AddPolicy(CLI::App& app, PolicyFlags& flags) {
  AddFile(app, "--known", flags.known, "The file of known bugs");
  app.add_option_function<std::string>(
         "--fail-on",
         [&flags](const std::string& name) {
           using FailOn = Policy::FailOn;
           flags.policy.fail_on =
               name == "new" ? FailOn::kNew : (name == "any" ? FailOn::kAny : FailOn::kNever);
         },
         "Which bugs give exit status 1")
      ->check(CLI::IsMember({"new", "any", "never"}))
      ->default_str("new");
  app.add_option("--min-severity", flags.policy.least_severity,
                 "Events below this are listed, and do not fail")
      ->check(FromZeroTo(1))
      ->capture_default_str();
}

// What scan and watch share.
void AddScanning(CLI::App& app, Scanning& scanning) {
  CLI::Option* model =
      AddModel(app, scanning.model)
          ->description("A model made by train; without one, only rules are applied");
  CLI::Option* catalog = AddCatalog(app, scanning.catalog)->needs(model);
  AddRemote(app, scanning.remote)
      ->description("Score on this server instead")
      ->excludes(model, catalog);
  AddStream(app, scanning.remote.stream);
  AddFolder(app, "-o,--output", scanning.options.output, "The folder for the results");
  AddPaths(app, "--baseline", scanning.options.baselines,
           "Compare with an approved run, a folder of them, or a folder that approve keeps")
      ->required(false)
      ->allow_extra_args(false);
  AddConfig(app, scanning.config);
  AddFalseAlarms(app, scanning.false_alarms_per_hour);
  AddTags(app, scanning.options.tags);
  AddPolicy(app, scanning.policy);
  app.add_flag("--video", scanning.options.captioned_videos,
               "Also write copies with captions and the heat map");
  AddCompute(app, scanning.compute);
}

// What watch and explore share.
void AddRunning(CLI::App& app, PlayTest& test) {
  app.add_flag("--headless", test.headless, "Run it on a screen that no one sees");
  app.add_option_function<std::string>(
         "--capture",
         [&test](const std::string& way) {
           test.capture = way == "auto"
                              ? CaptureWay::kAuto
                              : (way == "hooks" ? CaptureWay::kHooks : CaptureWay::kWindow);
         },
         "Take frames inside the game, from its X window, or by default the first that works")
      ->check(CLI::IsMember({"auto", "hooks", "window"}));
  app.add_option("--timeout", test.timeout_seconds,
                 "It has hung if it draws nothing for this many seconds")
      ->check(AboveZero())
      ->capture_default_str();
  app.add_option("--fps", test.rate,
                 "The most frames a second to take, and the step when input is kept or given")
      ->check(CLI::Range(1, 1000).description(""))
      ->capture_default_str();
  AddPaths(app, "--log", test.log_files, "Read this log file too, as the game writes it")
      ->required(false)
      ->allow_extra_args(false);
  AddFolder(app, "--home", test.home, "Give the game a copy of this folder as its home")
      ->required(false);
}

void AddScan(Parser& parser) {
  auto [app, command] =
      parser.Add<ScanCommand>("scan", "Look for bugs in recordings or a live stream",
                              "scan captures/nightly -m game.gwm -o results");

  AddPaths(*app, "INPUT", command.inputs,
           "Videos, image folders, folders of them, a stream's URL, or - for standard input");
  AddScanning(*app, command.scanning);
  app->add_flag("--stills", command.scanning.options.stills,
                "Compare each image with the baseline's screenshot of its name");
  app->add_option("--jobs", command.scanning.jobs,
                  "Recordings scanned at once; 1 with a model, 8 with a server, or else one for "
                  "each core up to 8")
      ->check(CLI::Range(1, 128).description(""));
  AddImageRate(*app, command.scanning.options.reading.image_rate);
  app->add_option("--sound-track", command.scanning.options.reading.sound_track,
                  "Judge only this sound track, from 1; by default all of them")
      ->check(CLI::Range(1, 1000).description(""));
  AddFile(*app, "--unshadowed", command.scanning.options.unshadowed,
          "The same play with shadows off, to find jagged ones");
}

void AddWatch(Parser& parser) {
  auto [app, command] = parser.Add<WatchCommand>(
      "watch", "Run a game, record it, and look for bugs as it plays",
      "watch -m game.gwm -o results --headless --replay level1.replay -- ./game --level 1");
  PlayTest& test = command.test;
  CLI::Option* game =
      app->add_option("GAME", test.command, "The game and its arguments, after --")->type_name("");
  AddScanning(*app, command.scanning);
  app->add_option("--name", test.name, "The test's name; by default the program's")->needs(game);
  AddRunning(*app, test);
  app->add_option("--seconds", test.seconds,
                  "Stop it after this much play; ignored screens do not count")
      ->check(AboveZero());
  CLI::Option* record =
      AddFile(*app, "--record-input", test.record_input, "Save what the player does")->needs(game);
  CLI::Option* replay = AddFile(*app, "--replay", test.replay, "Play saved input back")
                            ->needs(game)
                            ->excludes(record);
  AddFile(*app, "--script", test.script, "Play these lines")->needs(game)->excludes(replay);
  AddFile(*app, "--raw-frames", test.raw_frames,
          "Also write every frame with no loss, as PPM pictures, to this file or pipe")
      ->needs(game);
  app->add_flag("--must-pass", test.must_pass, "Fail unless the game asserts success");
  CLI::Option* suite =
      AddFile(*app, "--suite", command.suite, "Run the tests in this file instead")->excludes(game);
  app->add_option("--shard", command.shard, "Run only the Ith of every N of them")
      ->type_name("I/N")
      ->needs(suite);
  AddFile(*app, "--input", command.stream, "Watch a stream instead, or - for standard input")
      ->type_name("URL")
      ->excludes(game, suite);
}

void AddExplore(Parser& parser) {
  auto [app, command] = parser.Add<ExploreCommand>(
      "explore", "Play a game from its pictures, and keep the routes as replays",
      "explore -o explored --seconds 600 --headless -- ./game");
  ExploreOptions& options = command.options;
  app->add_option("GAME", options.test.command, "The game and its arguments, after --")
      ->type_name("")
      ->required();
  AddScanning(*app, command.scanning);
  app->add_option("--seconds", options.seconds,
                  "How long to play; loading and the script do not count")
      ->check(AboveZero())
      ->required();
  app->add_option("--seed", options.seed, "The same one plays the same routes")
      ->capture_default_str();
  app->add_option(
         "--keys", options.keys,
         "What it may use, such as left,right,space,mouse,click; by default the usual ones")
      ->type_name("LIST");
  AddFile(*app, "--script", options.test.script, "Play these lines first, at each start");
  app->add_option("--hunt-seconds", options.hunt_seconds,
                  "Further play, to find the shortest way to each bug; by default as long again")
      ->check(FromZeroTo(1e9));
  AddRunning(*app, options.test);
}

void AddApprove(Parser& parser) {
  auto [app, command] = parser.Add<ApproveCommand>(
      "approve", "Make runs the baseline that later ones are compared with",
      "approve results level1.mp4 --baseline baselines");
  ApproveOptions& options = command.options;
  CLI::Option* results =
      AddFolder(*app, "OUT_DIR", options.results, "Results of scan, watch or merge")
          ->required(false);
  app->add_option("TEST", options.tests,
                  "By default, each that is new or changed and has no plain fault")
      ->type_name("");
  AddFolder(*app, "--baseline", options.folder, "The folder of baselines; it is made if need be");
  AddTags(*app, options.tags)->description("Approve only for runs with this tag, such as gpu=amd");
  app->add_flag("--add", options.add, "Keep the runs that are approved already, as equally right");
  app->add_option("--by", options.by, "Who approves; by default, the user's login name");
  app->add_option("--build", options.build, "Which build it is; by default, the run's build tag");
  app->add_option("--bug", options.bugs,
                  "Approve this change in each test that shows it and no other")
      ->type_name("NUMBER")
      ->allow_extra_args(false)
      ->excludes("TEST");
  CLI::Option* undo =
      app->add_flag("--undo", command.undo,
                    "Take back the last approve, or the last of each test named; give no OUT_DIR");
  app->add_option("--prune", command.prune_days,
                  "Delete runs that were replaced this long ago; give no OUT_DIR")
      ->type_name("DAYS")
      ->check(FromZeroTo(1e5))
      ->excludes(results, undo);
}

void AddMerge(Parser& parser) {
  auto [app, command] =
      parser.Add<MergeCommand>("merge", "Make one report and one verdict from many results",
                               "merge nightly/* -o summary --expect bot1,bot2");

  AddPaths(*app, "OUT_DIR", command.options.folders, "Folders that scan, watch or serve wrote");
  AddFolder(*app, "-o,--output", command.options.output, "The folder for the merged results");
  app->add_option("--expect", command.options.machines,
                  "Fail unless each is the machine tag of some result")
      ->type_name("MACHINE,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  AddTags(*app, command.options.tags);
  AddPolicy(*app, command.policy);
}

void AddKnown(Parser& parser) {
  auto [app, command] = parser.Add<KnownCommand>(
      "known", "Add an event to the file of known bugs",
      "known known_bugs.ini results 3 --ticket GAME-812 --expires 2027-03-31");

  AddFile(*app, "FILE", command.file, "The file of known bugs; it is made if need be")->required();
  AddFolder(*app, "OUT_DIR", command.results, "The results that hold the event");
  app->add_option("EVENT", command.id, "Its number in the report")->required();
  app->add_option("--ticket", command.ticket, "Its name in your bug tracker")->required();
  app->add_option("--expires", command.expires, "The last day on which it passes")
      ->type_name("YYYY-MM-DD");
  app->add_option("--match-tag", command.tags, "Tags that a sighting must share with this event")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->default_str("level");
}

}  // namespace

void AddScanCommands(Parser& parser) {
  AddScan(parser);
  AddWatch(parser);
  AddExplore(parser);
  AddApprove(parser);
  AddMerge(parser);
  AddKnown(parser);
}

}  // namespace glitchwatch
