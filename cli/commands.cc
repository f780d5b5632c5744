#include "cli/commands.h"

#include <memory>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/atomic_file.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "categories/catalog_examples.h"
#include "client/client.h"
#include "eval/eval_json.h"
#include "eval/eval_table.h"
#include "eval/roc_plot.h"
#include "eval/split.h"
#include "pipeline/engine.h"
#include "pipeline/local_stream.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostEventsPrinted = 10;  // For each recording.

template <typename ScanOrServe>
absl::StatusOr<std::unique_ptr<Engine>> LoadWithCatalog(const ScanOrServe& command) {
  GW_ASSIGN_OR_RETURN(std::unique_ptr<Engine> engine, Engine::Load(command.model, command.compute));
  if (!command.catalog.empty()) GW_RETURN_IF_ERROR(UseCatalog(command.catalog, *engine));
  return engine;
}

absl::StatusOr<StreamOpener> MakeOpener(const ScanCommand& command) {
  if (command.server.empty()) {
    GW_ASSIGN_OR_RETURN(const std::shared_ptr<Engine> engine, LoadWithCatalog(command));
    const double rate = command.false_alarms_per_hour.value_or(kDefaultFalseAlarmsPerHour);
    return [engine, rate](const std::string&, ResultCallback on_result) {
      return OpenLocalStream(*engine, rate, std::move(on_result));
    };
  }
  GW_ASSIGN_OR_RETURN(const Client client, Client::Connect(command.server));
  return [client, rate = command.false_alarms_per_hour](const std::string& name,
                                                        ResultCallback on_result) {
    return client.OpenStream({.name = name, .false_alarms_per_hour = rate}, std::move(on_result));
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
  GW_ASSIGN_OR_RETURN(const StreamOpener opener, MakeOpener(command));
  const Stopwatch stopwatch;
  GW_ASSIGN_OR_RETURN(const Summary summary, Scan(command.options, opener, console.progress()));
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

absl::StatusOr<ExitStatus> Run(const ServeCommand& command, Console& console) {
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Engine> engine, LoadWithCatalog(command));
  ServerOptions options = command.options;
  options.log = [&console](const std::string& line) {
    console.Note(absl::FormatTime("%Y-%m-%dT%H:%M:%SZ ", absl::Now(), absl::UTCTimeZone()) + line);
  };
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Server> server, Server::Start(*engine, options));
  if (!server->address().IsLoopback()) {
    console.Note(
        "warning: there is no encryption or authentication; anyone who can reach this address can "
        "use it");
  }
  options.log(absl::StrFormat("serving the model %s (%.12s) on %s", engine->model().name,
                              engine->model().hash, engine->compute().Describe()));
  console.Print("Listening on " + server->address().Text());
  while (!console.progress().StopRequested()) absl::SleepFor(absl::Milliseconds(100));
  options.log("stopping");
  return ExitStatus::kSuccess;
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
