#include "detect/history/scanned_runs.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/keys/sha256.h"
#include "base/status.h"
#include "detect/events/event_tracker.h"
#include "detect/report/input_record.h"
#include "detect/report/stored_scan.h"

namespace glitchwatch {
namespace {

bool HasEvent(const InputSummary& input, std::string_view inspector) {
  return std::ranges::count(input.events, inspector, &Event::inspector) > 0;
}

std::string Problem(const InputSummary& input, bool has_model) {
  if (!input.status.ok()) return std::string(input.status.message());
  for (const std::string_view inspector : kRunInspectors) {
    const auto ended = std::ranges::find(input.events, inspector, &Event::inspector);
    if (ended != input.events.end()) return "did not play as it should: " + ended->look;
  }
  if (input.frames == 0) return "has no frame";
  if (input.AllIgnored()) return "every frame was skipped, or was not play";
  if (HasEvent(input, kModelFitInspector)) return "the model does not fit it";
  if (!has_model && LacksBaseline(input)) return "has no baseline";
  return "";
}

std::string NotRun(const InputSummary& input, const Summary& summary) {
  std::vector<std::string> names = summary.not_run;
  if (!summary.HasModel() || std::ranges::count(input.notes, kGrayOnlyNote) > 0)
    names.emplace_back(kRegularityInspector);
  if (!input.baseline.has_value() || input.baseline->frames == 0)
    names.emplace_back(kBaselineInspector);
  return absl::StrCat(" ", absl::StrJoin(names, " "), " ");
}

ScannedRun ToRun(InputSummary input, const Summary& summary) {
  const Context::value_type* machine = FindTag(input.tags, "machine");
  const FramePercentiles took = input.frame_times.value_or(FramePercentiles());
  TestRun run = {.test = input.test_name,
                 .machine = machine != nullptr ? machine->second : "",
                 .command = input.command,
                 .model = summary.model.hash,
                 .seconds = input.end_time - input.start_time,
                 .median_ms = 1000 * took.p50,
                 .p99_ms = 1000 * took.p99,
                 .problem = Problem(input, summary.HasModel()),
                 .not_run = NotRun(input, summary)};
  std::string facts =
      absl::StrFormat("%s\n%s\n%s\n%s\n%s\n%d %g %g", run.test, Describe(input.tags), run.model,
                      run.problem, run.not_run, input.frames, took.p99, took.most);
  for (const KeptEvent& event : input.events)
    absl::StrAppend(&facts, "\n", event.inspector, " ", Describe(event));
  std::erase_if(input.events,
                [](const Event& event) { return event.inspector == kModelFitInspector; });
  input.curve = {};
  return {std::move(run), Sha256(facts).substr(0, 32), std::move(input)};
}

}  // namespace

absl::StatusOr<std::vector<ScannedRun>> LoadScannedRuns(
    std::span<const std::filesystem::path> folders, std::span<const KnownBug> known) {
  std::vector<ScannedRun> runs;
  for (const std::filesystem::path& folder : FindScans(folders)) {
    GW_ASSIGN_OR_RETURN(StoredScan scan, StoredScan::Load(folder));
    GW_RETURN_IF_ERROR(scan.DescribeOldEvents());
    for (StoredEvent& stored : scan.events) {
      const auto bug = std::ranges::find_if(
          known, [&stored](const KnownBug& one) { return one.Matches(stored.event); });
      stored.event.ticket = bug != known.end() ? bug->ticket : stored.ticket;
      scan.summary.inputs[stored.input_number].events.push_back(std::move(stored.event));
    }
    for (InputSummary& input : scan.summary.inputs) {
      input.folder = folder;
      runs.push_back(ToRun(std::move(input), scan.summary));
    }
  }
  return runs;
}

}  // namespace glitchwatch
