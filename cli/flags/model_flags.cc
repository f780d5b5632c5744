#include <map>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "cli/flags/flag_parts.h"
#include "cli/model_commands.h"
#include "cli/model_edit_commands.h"
#include "cli/mutate_command.h"
#include "models/scoring/detectors.h"

namespace glitchwatch {
namespace {

constexpr const char* kDataSetHelp = "A folder for each kind of bug, and one named normal";

Size ParseSize(const std::string& text) {
  const std::vector<std::string> sides = absl::StrSplit(text, absl::ByAnyChar("xX"));
  Size size;
  if (sides.size() > 2 || !absl::SimpleAtoi(sides.front(), &size.width) ||
      !absl::SimpleAtoi(sides.back(), &size.height)) {
    throw CLI::ValidationError("--size", "'" + text + "' is not WIDTHxHEIGHT, such as 128x96");
  }
  return size;
}

void AddTrain(Parser& parser) {
  auto [app, command] = parser.Add<TrainCommand>(
      "train", "Learn what a game normally looks like from bug-free recordings",
      "train captures/clean -o game.gwm --minutes 15");
  TrainOptions& options = command.options;
  app->add_option("CLEAN", options.inputs, "Videos, image folders, or folders of them")
      ->required()
      ->type_name("PATH");
  app->add_option("-o,--output", options.output, "The model to write")
      ->required()
      ->type_name("FILE");
  AddPaths(*app, "--faults", options.faults,
           "Also learn from the faults that mutate wrote there, and say what would be caught")
      ->required(false)
      ->allow_extra_args(false);
  app->add_option("--minutes", options.minutes,
                  absl::StrFormat("Finish within this time, or fail. Without it or --steps: about "
                                  "%g, or %g with --from, and more on a busy machine",
                                  kDefaultTrainingMinutes, kDefaultAdaptingMinutes))
      ->check(AboveZero());
  app->add_option("--steps", options.steps, "Take this many steps; with --seed, a repeatable run")
      ->check(AboveZero());
  app->add_option("--seed", options.seed, "Seeds everything random")->capture_default_str();
  std::map<std::string, Preset> presets;
  for (const Preset& preset : kPresets) presets.emplace(preset.name, preset);
  app->add_option_function<std::string>(
         "--preset",
         [&options, presets](const std::string& name) { options.preset = presets.at(name); },
         "fast needs no download and scans sooner; paper is the published network: far slower, and "
         "worse")
      ->check(CLI::IsMember(presets));
  std::map<std::string, const Detector*> detectors;
  for (const Detector& detector : DetectorTable())
    detectors[std::string(detector.name)] = &detector;
  app->add_option_function<std::string>(
         "--detector",
         [&options, detectors](const std::string& name) { options.detector = detectors.at(name); },
         "What judges the picture; by default, the preset's")
      ->check(CLI::IsMember(detectors));
  app->add_option(
         "--backbone", options.backbone,
         "A folder with facebook/dinov2-small's model.safetensors, in place of downloading it")
      ->type_name("FOLDER");
  app->add_option("--views", options.views,
                  "The most clean views that the model memorises, at about 27 kB each")
      ->check(CLI::Range(1, kMostViews))
      ->capture_default_str();
  app->add_flag("--share-pictures", options.share_pictures,
                "Put pictures of the game into the model, not into a file beside it");
  app->add_flag("--color", options.color, "Let the ConvLSTM too see colour");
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

  AddConfig(*app, command.config);
  AddFile(*app, "--known", command.known, "Leave out footage that may show these known bugs");
  app->add_option("--remember-seconds", options.remembered_seconds,
                  "How much footage the model keeps, for adapting it later")
      ->check(FromZeroTo(3600))
      ->capture_default_str();
  app->add_option("--without", command.without,
                  "Take these parts of training away, to measure what they add")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(Omissions::Names()))
      ->excludes("--preset");
  AddFile(*app, "--from", options.from,
          "Adapt this model to new footage; it then catches less in old places that are not given")
      ->excludes("--preset", "--detector", "--color", "--size", "--window", "--step");
}

void AddMutate(Parser& parser) {
  auto [app, command] =
      parser.Add<MutateCommand>("mutate", "Break a game's graphics on purpose, for train and eval",
                                "mutate -o faults --seconds 300 --headless -- ./game");
  MutateOptions& options = command.options;
  app->add_option("GAME", options.game.command, "The game and its arguments, after --")
      ->type_name("")
      ->required();
  AddFolder(*app, "-o,--output", options.output, "Where the labelled faults go");
  app->add_option("--seconds", options.seconds, "How much play to break")
      ->check(AboveZero())
      ->required();
  app->add_option("--seed", options.seed, "Chooses the faults")->capture_default_str();
  AddPaths(*app, "--replay", options.replays,
           "Play this input. Without it you play, or with --headless the game is explored")
      ->required(false)
      ->allow_extra_args(false);
  AddFile(*app, "--script", options.game.script, "Explore, after playing these lines")
      ->excludes("--replay");
  app->add_option("--keys", options.keys, "Explore with these, such as left,right,space")
      ->type_name("LIST")
      ->excludes("--replay");
  AddFolder(*app, "--home", options.game.home, "Give the game a copy of this folder as its home")
      ->required(false);
  app->add_flag("--headless", options.game.headless, "Run it on a screen that no one sees");
  app->add_option("--timeout", options.game.timeout_seconds,
                  "It has hung if it draws nothing for this many seconds")
      ->check(AboveZero())
      ->capture_default_str();
}

void AddExcuses(Parser& parser) {
  CLI::App* parent =
      parser.root.add_subcommand("excuses", "See and take back what a model excuses")
          ->require_subcommand(1);
  parent->footer("Example: glitchwatch excuses list game.gwm");
  auto [list, listing] =
      parser.Add<ExcusesCommand>("list", "List what marks and the clean footage have excused",
                                 "excuses list game.gwm", parent);
  AddFile(*list, "MODEL", listing.model, "")->required();
  auto [remove, removing] = parser.Add<ExcusesCommand>("remove", "Take excuses back",
                                                       "excuses remove game.gwm 3fa9c01e", parent);
  AddFile(*remove, "MODEL", removing.model, "")->required();
  remove->add_option("ID", removing.remove, "From the first column of the list")->required();
}

void AddPictures(Parser& parser) {
  auto [app, command] = parser.Add<PicturesCommand>(
      "pictures", "Say or choose whether a model gives away pictures of the game",
      "pictures game.gwm --keep-apart");
  AddFile(*app, "MODEL", command.model, "")->required();
  app->add_flag("--share", command.share, "Put them into the model, and let a server show them");
  app->add_flag("--keep-apart", command.keep_apart, "Move them out, to MODEL.pictures")
      ->excludes("--share");
}

void AddTrial(CLI::App& app, TrialOptions& trial) {
  AddFolder(app, "DATASET", trial.data_set, kDataSetHelp);
  AddFalseAlarms(app, trial.false_alarms_per_hour);
  app.add_option("--per-kind", trial.most_per_kind, "Use only the first N recordings of each kind")
      ->check(AboveZero());
  app.add_option("--mask-threshold", trial.scoring.mask_threshold,
                 "A frame is buggy when its mask has more pixels than this")
      ->check(CLI::Range(0, INT_MAX).description(""))
      ->capture_default_str();
  AddFolder(app, "--resume", trial.scoring.cache,
            "Keep each recording's scores here, and reuse them")
      ->required(false);
  AddImageRate(app, trial.scoring.image_rate);
  AddConfig(app, trial.config);
  AddCompute(app, trial.compute);
}

void AddEval(Parser& parser) {
  auto [app, command] = parser.Add<EvalCommand>("eval", "Measure a model on labelled recordings",
                                                "eval labelled -m game.gwm --json eval.json");
  AddTrial(*app, command.trial);
  AddModel(*app, command.model);
  AddFolder(*app, "--findings", command.findings,
            "Measure a scan's results, or another tool: a label file for each recording, laid out "
            "as in DATASET")
      ->required(false)
      ->excludes("--model");
  AddFolder(*app, "--baseline", command.baseline,
            "Also compare each recording with its approved run in this folder, as scan does")
      ->required(false)
      ->excludes("--findings");
  AddFile(*app, "--page", command.page, "Write a page of what was caught and missed here");
  AddFile(*app, "--json", command.json, "Write the figures here");
  AddFile(*app, "--roc", command.roc, "Write ROC plots here, as SVG");
}

void AddCompare(Parser& parser) {
  auto [app, command] =
      parser.Add<CompareCommand>("compare", "Exit with 1 if a new model is worse than an old one",
                                 "compare game.gwm adapted.gwm labelled");
  AddFile(*app, "OLD", command.old_model, "The model in use")->required();
  AddFile(*app, "NEW", command.new_model, "The model that is to replace it")->required();
  AddTrial(*app, command.trial);
}

void AddSplit(Parser& parser) {
  auto [app, command] =
      parser.Add<SplitCommand>("split", "Split labelled recordings 70/30 for train and eval",
                               "split recordings -o labelled --seed 1");
  app->add_option("DATASET", command.data_set, kDataSetHelp)->required()->type_name("FOLDER");
  app->add_option("-o,--output", command.output, "A new folder, for links to the recordings")
      ->required()
      ->type_name("FOLDER");
  app->add_option("--seed", command.seed, "Chooses the split")->capture_default_str();
}

}  // namespace

void AddModelCommands(Parser& parser) {
  AddTrain(parser);
  AddMutate(parser);
  AddExcuses(parser);
  AddPictures(parser);
  AddEval(parser);
  AddCompare(parser);
  AddSplit(parser);
}

}  // namespace glitchwatch
