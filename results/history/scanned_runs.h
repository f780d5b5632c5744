#ifndef GLITCHWATCH_RESULTS_HISTORY_SCANNED_RUNS_H_
#define GLITCHWATCH_RESULTS_HISTORY_SCANNED_RUNS_H_

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "results/history/history.h"
#include "results/report/summary.h"
#include "results/report/triage/known_bugs.h"

namespace glitchwatch {

// One input of a scan, as a history sees it.
struct ScannedRun {
  TestRun run;
  std::string digest;  // The same for the same results, wherever their folder lies.
  InputSummary input;  // With its folder, and those of its events that are bugs.
};

// Of the scans at or under `folders`. An event that matches one of `known` gets its ticket.
absl::StatusOr<std::vector<ScannedRun>> LoadScannedRuns(
    std::span<const std::filesystem::path> folders, std::span<const KnownBug> known = {});

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_SCANNED_RUNS_H_
