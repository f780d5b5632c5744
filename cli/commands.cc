#include "cli/commands.h"

#include <memory>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/atomic_file.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "categories/catalog_examples.h"
#include "eval/eval_json.h"
#include "eval/eval_table.h"
#include "eval/roc_plot.h"
#include "eval/split.h"
#include "pipeline/engine.h"
#include "pipeline/local_stream.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostEventsPrinted = 10;  // For each recording.
constexpr int kRemoteJobs = 8;

absl::StatusOr<StreamOpener> MakeOpener(const ScanCommand& command, Console& console) {
  if (!command.remote.address.empty()) {
    Remote remote = command.remote;
    remote.stream.false_alarms_per_hour = command.false_alarms_per_hour;
    return remote.Opener(console);
  }
  GW_ASSIGN_OR_RETURN(const std::shared_ptr<Engine> engine,
                      Engine::Load(command.model, command.compute));
  if (!command.catalog.empty()) GW_RETURN_IF_ERROR(UseCatalog(command.catalog, *engine));
  const double rate = command.false_alarms_per_hour.value_or(kDefaultFalseAlarmsPerHour);
  return [engine, rate](const std::string&, ResultCallback on_result) {
    return OpenLocalStream(*engine, rate, std::move(on_result));
  };
}

void PrintEvents(const InputSummary& input, Console& console) {
  if (input.events.empty()) return;
  console.Print(input.input);
  for (size_t i = 0; i < std::min(input.events.size(), kMostEventsPrinted); ++i)
    console.Print("  " + Describe(input.events[i]));
  if (input.events.size() > kMostEventsPrinted)
    console.Print(absl::StrCat("  and ", input.events.size() - kMostEventsPrinted, " more"));
}

}  // namespace

absl::StatusOr<ExitStatus> Run(const TrainCommand& command, Console& console) {
  const Stopwatch stopwatch;
  GW_ASSIGN_OR_RETURN(const Model model, Train(command.options, console.progress()));
  console.Print(
      absl::StrFormat("Wrote %s: %s in %.1f minutes, calibrated on %.0f seconds of clean play.",
                      command.options.output.string(), Counted(model.training.steps, "step"),
                      stopwatch.Seconds() / 60, model.calibration.seconds));
  return ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> Run(const ScanCommand& command, Console& console) {
  GW_ASSIGN_OR_RETURN(const StreamOpener opener, MakeOpener(command, console));
  ScanOptions options = command.options;
  options.jobs = command.jobs.value_or(command.remote.address.empty() ? 1 : kRemoteJobs);
  const Stopwatch stopwatch;
  GW_ASSIGN_OR_RETURN(const Summary summary, Scan(options, opener, console.progress()));
  for (const InputSummary& input : summary.inputs) PrintEvents(input, console);
  for (const InputSummary& input : summary.inputs) {
    if (!input.status.ok()) console.Error(input.status.message());
  }
  if (const int64_t frames = summary.CountFrames(); frames > 0) {
    console.Print(summary.Verdict());
    console.Print(absl::StrFormat(
        "Scanned %s, %.0f a second, set for %g false alarms an hour%s.", Counted(frames, "frame"),
        static_cast<double>(frames) / stopwatch.Seconds(), summary.thresholds.false_alarms_per_hour,
        summary.thresholds.extrapolated ? " (extrapolated)" : ""));
    console.Print("Report: " + (command.options.output / "report.html").string());
  }
  if (summary.CountFailures() > 0) return ExitStatus::kError;
  return summary.CountEvents() > 0 ? ExitStatus::kBugsFound : ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> Run(const EvalCommand& command, Console& console) {
  GW_ASSIGN_OR_RETURN(const std::vector<LabelledClip> clips,
                      FindDataSet(command.data_set, command.most_per_kind));
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Engine> engine,
                      Engine::Load(command.model, command.compute));
  GW_ASSIGN_OR_RETURN(
      const std::vector<Thresholds> thresholds,
      ThresholdsToEvaluate(engine->model().calibration, command.false_alarms_per_hour));
  for (const std::filesystem::path& path : {command.json, command.roc}) {
    if (!path.empty()) GW_RETURN_IF_ERROR(PrepareToWrite(path));
  }
  GW_ASSIGN_OR_RETURN(const std::vector<ScoredClip> scored,
                      ScoreClips(*engine, clips, command.scoring, console.progress()));
  const Evaluation evaluation = Evaluate(scored, thresholds);
  for (const std::string& line : EvalTable(evaluation)) console.Print(line);
  if (!command.json.empty())
    GW_RETURN_IF_ERROR(
        WriteFileAtomically(command.json, EvalJson(evaluation, engine->model().Info())));
  if (!command.roc.empty())
    GW_RETURN_IF_ERROR(WriteFileAtomically(command.roc, RocPlot(evaluation)));
  return ExitStatus::kSuccess;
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
