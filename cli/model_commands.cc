#include "cli/model_commands.h"

#include <array>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/files/atomic_file.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "base/text/text.h"
#include "detect/pipeline/local_stream.h"
#include "eval/comparison.h"
#include "eval/data/split.h"
#include "eval/fault_trial.h"
#include "eval/output/blind_spots.h"
#include "eval/output/eval_json.h"
#include "eval/output/eval_table.h"
#include "eval/output/roc_plot.h"
#include "results/report/pages/html_page.h"
#include "results/report/stored_scan.h"
#include "scan/scan.h"

namespace glitchwatch {
namespace {

absl::StatusOr<std::unique_ptr<Engine>> LoadForTrial(const std::filesystem::path& model,
                                                     const TrialOptions& trial, Console& console) {
  GW_ASSIGN_OR_RETURN(Config config, Config::Load(trial.config));
  GW_ASSIGN_OR_RETURN(std::unique_ptr<Engine> engine,
                      Engine::Load(model, trial.compute, std::move(config)));
  if (!engine->warning().empty()) console.Note(engine->warning());
  return engine;
}

absl::StatusOr<Evaluation> Try(Engine& engine, const TrialOptions& trial, Console& console) {
  GW_ASSIGN_OR_RETURN(const std::vector<LabelledClip> clips,
                      FindDataSet(trial.data_set, trial.most_per_kind));
  ScoringOptions scoring = trial.scoring;
  scoring.false_alarms_per_hour = trial.false_alarms_per_hour;
  return EvaluateModel(engine, clips, scoring, console.progress());
}

absl::StatusOr<Evaluation> TryFindings(const std::filesystem::path& folder,
                                       const TrialOptions& trial, Console& console) {
  GW_ASSIGN_OR_RETURN(const std::vector<LabelledClip> clips,
                      FindDataSet(trial.data_set, trial.most_per_kind));
  std::optional<StoredScan> scan;
  if (std::error_code ignored; std::filesystem::exists(folder / "events.json", ignored)) {
    GW_ASSIGN_OR_RETURN(scan, StoredScan::Load(folder));
  }
  std::vector<ScoredClip> scored;
  for (const LabelledClip& clip : clips) {
    if (scan.has_value()) {
      GW_ASSIGN_OR_RETURN(scored.emplace_back(),
                          ScoreByScan(clip, *scan, trial.scoring, console.progress()));
      continue;
    }
    GW_ASSIGN_OR_RETURN(
        const LabelFile findings,
        LabelFile::Load(LabelPath(folder / clip.path.lexically_relative(trial.data_set))));
    GW_ASSIGN_OR_RETURN(scored.emplace_back(),
                        ScoreByFindings(clip, findings, trial.scoring, console.progress()));
  }
  return Evaluate(scored,
                  std::array{Thresholds{.false_alarms_per_hour = 0, .open = 0.5, .release = 0.5}});
}

// By the events of a scan, with the model too if there is one.
absl::StatusOr<Evaluation> TryBaseline(Engine& engine, const EvalCommand& command,
                                       Console& console) {
  const TrialOptions& trial = command.trial;
  GW_ASSIGN_OR_RETURN(const std::vector<LabelledClip> clips,
                      FindDataSet(trial.data_set, trial.most_per_kind));
  std::vector<FoundRecording> recordings;
  recordings.reserve(clips.size());
  for (const LabelledClip& clip : clips) recordings.push_back({.path = clip.path});
  const std::filesystem::path results =
      HiddenBeside(std::filesystem::temp_directory_path() / "eval");
  const absl::Cleanup remove = [&results] {
    std::error_code ignored;
    std::filesystem::remove_all(results, ignored);
  };
  const ScanOptions options = {.output = results,
                               .reading = ReadOptions{.image_rate = trial.scoring.image_rate}.For(
                                   engine.model().InputSize()),
                               .config = engine.config(),
                               .baselines = {command.baseline}};
  const auto open = [&](const StreamRequest&, ResultCallback keep) {
    return OpenLocalStream(engine, trial.false_alarms_per_hour, std::move(keep));
  };
  const std::array above = {clips.front().path.parent_path().parent_path()};
  GW_RETURN_IF_ERROR(Scan(ToInputs(recordings, above), options, open, console.progress()).status());
  return TryFindings(results, trial, console);
}

absl::Status WriteBlindSpots(const EvalCommand& command, const Evaluation& evaluation) {
  GW_ASSIGN_OR_RETURN(const std::vector<LabelledClip> clips,
                      FindDataSet(command.trial.data_set, command.trial.most_per_kind));
  GW_ASSIGN_OR_RETURN(const std::string body,
                      BlindSpotsHtml(evaluation, clips, "Most faults of these kinds are missed:"));
  return WriteFileAtomically(command.page, HtmlPage("what would be caught", body));
}

}  // namespace

absl::StatusOr<ExitStatus> Run(const TrainCommand& command, Console& console) {
  const Stopwatch stopwatch;
  TrainOptions options = command.options;
  GW_ASSIGN_OR_RETURN(options.config, Config::Load(command.config));
  GW_ASSIGN_OR_RETURN(options.known, LoadKnownBugs(command.known));
  GW_ASSIGN_OR_RETURN(options.omissions, Omissions::Parse(command.without));
  GW_ASSIGN_OR_RETURN(const Model model, Train(options, console.progress()));
  console.Print(
      absl::StrFormat("Wrote %s: %s in %.1f minutes, calibrated on %.0f seconds of clean play.",
                      options.output.string(), Counted(model.training.steps, "step"),
                      stopwatch.Seconds() / 60, model.calibration.seconds));
  GW_ASSIGN_OR_RETURN(const std::optional<Evaluation> tried,
                      TryOnFaults(options, console.progress()));
  if (tried.has_value()) {
    console.Print(CaughtInWords(*tried) + " that it had not learned from.");
    if (const std::vector<std::string> blind = BlindKinds(*tried); !blind.empty())
      console.Print("These kinds need an approved run: " + absl::StrJoin(blind, ", ") + ".");
  }
  console.Print("Check that its oddest moments are not bugs: " +
                OddMomentsPath(options.output).string());
  return ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> Run(const EvalCommand& command, Console& console) {
  std::unique_ptr<Engine> engine;
  if (command.findings.empty()) {
    if (command.model.empty() && command.baseline.empty())
      return absl::InvalidArgumentError("eval needs --model, --baseline or --findings");
    GW_ASSIGN_OR_RETURN(engine, LoadForTrial(command.model, command.trial, console));
  }

  for (const std::filesystem::path& path : {command.json, command.roc, command.page}) {
    if (!path.empty()) GW_RETURN_IF_ERROR(PrepareToWrite(path));
  }
  GW_ASSIGN_OR_RETURN(const Evaluation evaluation,
                      !engine ? TryFindings(command.findings, command.trial, console)
                      : command.baseline.empty() ? Try(*engine, command.trial, console)
                                                 : TryBaseline(*engine, command, console));
  for (const std::string& line : EvalTable(evaluation)) console.Print(line);
  if (!command.json.empty())
    GW_RETURN_IF_ERROR(WriteFileAtomically(
        command.json,
        EvalJson(evaluation,
                 !command.model.empty() ? std::optional(engine->model().Info()) : std::nullopt)));
  if (!command.roc.empty())
    GW_RETURN_IF_ERROR(WriteFileAtomically(command.roc, RocPlot(evaluation)));
  if (!command.page.empty()) GW_RETURN_IF_ERROR(WriteBlindSpots(command, evaluation));
  return ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> Run(const CompareCommand& command, Console& console) {
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Engine> old_engine,
                      LoadForTrial(command.old_model, command.trial, console));
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Engine> new_engine,
                      LoadForTrial(command.new_model, command.trial, console));
  GW_ASSIGN_OR_RETURN(const Evaluation before, Try(*old_engine, command.trial, console));
  GW_ASSIGN_OR_RETURN(const Evaluation after, Try(*new_engine, command.trial, console));
  if (before.clean_minutes == 0)
    console.Note("There is no folder named normal, so false alarms are not compared.");
  if (before.kinds.empty())
    console.Note("There are no buggy clips, so only false alarms are compared.");
  const ModelComparison comparison = Compare(before, after);
  for (const std::string& line : comparison.Table()) console.Print(line);
  return comparison.Worse() ? ExitStatus::kBugsFound : ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> Run(const SplitCommand& command, Console& console) {
  GW_ASSIGN_OR_RETURN(const SplitCounts counts,
                      SplitDataSet(command.data_set, command.output, command.seed));
  console.Print(absl::StrFormat("Linked %s in %s: %d in train, %d in examples and %d in test.",
                                Counted(counts.train + counts.examples + counts.test, "recording"),
                                command.output.string(), counts.train, counts.examples,
                                counts.test));
  return ExitStatus::kSuccess;
}

}  // namespace glitchwatch
