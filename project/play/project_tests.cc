#include "project/play/project_tests.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "base/status.h"
#include "capture/explore/start_test.h"
#include "capture/game_input.h"
#include "project/play/local_scoring.h"
#include "results/approvals/baselines.h"
#include "results/report/test_name.h"
#include "scan/still_inputs.h"

namespace glitchwatch {
namespace {

// Each game has a screen of its own, and its own copy of what it loads.
constexpr int kMostGamesAtOnce = 8;

absl::StatusOr<std::vector<PlayTest>> GamesOf(const Project& project) {
  const PlayTest game = GameOf(project);
  std::vector<PlayTest> tests;
  for (const std::filesystem::path& file : ReplaysOf(project.folder)) {
    if (game.command.empty()) {
      return About(file.string(), absl::FailedPreconditionError(
                                      "cannot be played, since the settings have no 'command'"));
    }
    PlayTest& test = tests.emplace_back(game);
    test.name = file.stem();
    test.replay = file;
  }
  if (const std::filesystem::path& suite = project.settings.subject.suite; !suite.empty()) {
    GW_ASSIGN_OR_RETURN(const std::vector<PlayTest> more,
                        LoadSuite(project.folder.FromRoot(suite), game));
    tests.insert(tests.end(), more.begin(), more.end());
  }
  return tests;
}

}  // namespace

std::vector<std::filesystem::path> ReplaysOf(const ProjectFolder& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code ignored;
  for (const std::filesystem::path& file :
       std::filesystem::directory_iterator(folder.replays(), ignored)) {
    if (SettingWord(file.extension().string()) == kReplayExtension &&
        !file.filename().string().starts_with('.'))
      files.push_back(file);
  }
  std::ranges::sort(files, NaturalLess, &std::filesystem::path::native);
  return files;
}

PlayTest GameOf(const Project& project) {
  const ProjectSettings& settings = project.settings;
  PlayTest game = {.folder = project.folder.FromRoot(),
                   .headless = settings.headless || !HasScreen(),
                   .in_suite = true,
                   .log = project.config.log};
  if (!settings.subject.command.empty()) game.command = {"/bin/sh", "-c", settings.subject.command};
  if (!settings.home.empty()) game.home = project.folder.FromRoot(settings.home);
  if (settings.timeout_seconds > 0) game.timeout_seconds = settings.timeout_seconds;
  for (const std::filesystem::path& file : settings.logs)
    game.log_files.push_back(project.folder.FromRoot(file));
  return game;
}

absl::StatusOr<ProjectTests> ProjectTests::Load(const Project& project, const Progress& progress) {
  ProjectTests tests(project);
  tests.options_.config = project.config;
  if (project.settings.compare) tests.options_.baselines = {project.folder.baselines()};
  GW_RETURN_IF_ERROR(tests.FindTests());
  GW_RETURN_IF_ERROR(tests.OpenScoring(progress));
  return tests;
}

absl::Status ProjectTests::FindTests() {
  const Subject& subject = project_.settings.subject;
  if (subject.IsGame()) {
    GW_ASSIGN_OR_RETURN(games_, GamesOf(project_));
    for (const PlayTest& game : games_) {
      std::string name = AsTestName(game.name);
      if (std::ranges::count(names_, name) > 0)
        return absl::InvalidArgumentError("two tests are called '" + name + "'; rename one");
      names_.push_back(std::move(name));
    }
    return absl::OkStatus();
  }
  const std::array folder = {project_.folder.FromRoot(subject.Folder())};
  if (std::error_code ignored; !is_directory(folder[0], ignored))
    return About(folder[0].string(), absl::NotFoundError("is not a folder"));
  options_.output = project_.folder.path;  // Which is not looked into.
  options_.stills = !subject.screenshots.empty();
  if (options_.stills) {
    files_ = FindStillInputs(folder, options_);
  } else {
    FoundFootage found = FindFootage(folder, options_.output);
    options_.left_out = std::move(found.left_out);
    files_ = ToInputs(found.recordings, folder);
  }
  NameApart(files_);
  for (const ScanInput& file : files_) names_.push_back(file.test_name);
  return absl::OkStatus();
}

absl::Status ProjectTests::OpenScoring(const Progress& progress) {
  const ProjectFolder& folder = project_.folder;
  LocalScoring scoring = {.false_alarms_per_hour = project_.settings.false_alarms_per_hour};
  GW_ASSIGN_OR_RETURN(const Compute compute, ChooseCompute(scoring.compute));
  cores_ = compute.threads;
  // The games need the other cores.
  if (!games_.empty()) scoring.compute.threads = std::max(1, cores_ / 2);
  if (!options_.stills && IsThere(folder.model())) {
    scoring.model = folder.model();
    if (IsThere(folder.catalog())) scoring.catalog = folder.catalog();
  } else if (!project_.settings.compare) {
    return About(folder.model().string(),
                 absl::NotFoundError("is missing, and with compare = false nothing else judges the "
                                     "picture; glitchwatch init makes it again"));
  }
  GW_ASSIGN_OR_RETURN(opener_, scoring.Open(options_, progress));
  return absl::OkStatus();
}

const std::string* ProjectTests::Find(const std::string& name) const {
  const std::string wanted = AsTestName(name);
  if (const auto found = std::ranges::find(names_, wanted); found != names_.end()) return &*found;
  for (size_t i = 0; i < games_.size(); ++i) {
    if (wanted.starts_with(AsTestName(ShotFolder("", games_[i].name).folder().string()) + "/"))
      return &names_[i];
  }
  return nullptr;
}

absl::Status ProjectTests::AddMissing(const ScanOptions& options,
                                      std::vector<ScanInput>& inputs) const {
  GW_ASSIGN_OR_RETURN(const Baselines baselines,
                      Baselines::Open(options.baselines, options.stills, 0));
  const std::filesystem::path& from = project_.settings.subject.Folder();
  for (const std::string& test : baselines.Missing(names_, options.tags))
    inputs.push_back({from.empty() ? test : project_.folder.FromRoot(from / test).string(), test});
  return absl::OkStatus();
}

absl::StatusOr<Summary> ProjectTests::Judge(const Round& round, const Progress& progress) const {
  const std::set<std::string> wanted(round.tests.begin(), round.tests.end());
  std::vector<PlayTest> games;
  std::vector<ScanInput> inputs;
  for (size_t i = 0; i < names_.size(); ++i) {
    if (wanted.contains(names_[i]))
      games_.empty() ? inputs.push_back(files_[i]) : games.push_back(games_[i]);
  }
  std::mutex noting;
  const auto warn = [&](std::string_view text) {
    const std::scoped_lock lock(noting);
    progress.note(absl::StrCat("warning: ", text));
  };
  for (const PlayTest& game : games) {
    inputs.push_back(
        GameInput(game, project_.config, {round.output, inputs.size() + 1, warn, StartTest}));
  }
  ScanOptions options = options_;
  options.output = round.output;
  options.tags = round.tags;
  options.policy = round.policy;
  options.other_shards = round.other_shards;
  options.jobs = round.jobs > 0 ? round.jobs : project_.settings.jobs;
  // Windows on one screen would cover each other, and take the focus.
  if (options.jobs == 0)
    options.jobs = games.empty() || games[0].headless ? std::min(cores_, kMostGamesAtOnce) : 1;
  options.reading.threads = std::max(1, cores_ / options.jobs);
  if (round.looks_for_missing) GW_RETURN_IF_ERROR(AddMissing(options, inputs));
  return Scan(inputs, options, opener_, progress);
}

}  // namespace glitchwatch
