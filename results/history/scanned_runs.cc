#include "results/history/scanned_runs.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/keys/sha256.h"
#include "base/status.h"
#include "detect/events/event_tracker.h"
#include "results/report/formats/gaps_json.h"
#include "results/report/judged/judged.h"
#include "results/report/stored_scan.h"
#include "results/report/wording.h"

namespace glitchwatch {
namespace {

// A history counts a run's times from its first frame.
std::vector<Gap> GapsFromStart(const InputSummary& input) {
  std::vector<Gap> gaps = GapsOf(input);
  for (Gap& gap : gaps) {
    gap.from -= input.start_time;
    gap.to -= input.start_time;
  }
  if (input.frames == 0 && !IsMissing(input)) gaps.push_back({Gap::Cause::kNoPlay, "has no frame"});
  return gaps;
}

ScannedRun ToRun(InputSummary input, const std::string& model) {
  const Context::value_type* machine = FindTag(input.tags, "machine");
  const FramePercentiles took = input.frame_times.value_or(FramePercentiles());
  TestRun run = {.test = input.test_name,
                 .machine = machine != nullptr ? machine->second : "",
                 .command = input.command,
                 .model = model,
                 .seconds = input.end_time - input.start_time,
                 .median_ms = 1000 * took.p50,
                 .p99_ms = 1000 * took.p99,
                 .gaps = GapsFromStart(input),
                 .tags = input.tags};
  std::string facts =
      absl::StrFormat("%s\n%s\n%s\n%s\n%d %g %g", run.test, Describe(input.tags), run.model,
                      JsonText(GapsJson(run.gaps)), input.frames, took.p99, took.most);
  for (const KeptEvent& event : input.events)
    absl::StrAppend(&facts, "\n", event.inspector, " ", Describe(event));
  // Neither is a bug, but a test that was not judged.
  std::erase_if(input.events, [missing = IsMissing(input)](const Event& event) {
    return missing || event.inspector == kModelFitInspector;
  });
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
      const std::string& test = scan.summary.inputs[stored.input_number].test_name;
      const auto bug = std::ranges::find_if(
          known, [&](const KnownBug& one) { return one.Matches(test, stored.event); });
      stored.event.ticket = bug != known.end() ? bug->ticket : stored.ticket;
      scan.summary.inputs[stored.input_number].events.push_back(std::move(stored.event));
    }
    for (InputSummary& input : scan.summary.inputs) {
      input.folder = folder;
      runs.push_back(ToRun(std::move(input), scan.summary.model.hash));
    }
  }
  return runs;
}

}  // namespace glitchwatch
