#ifndef GLITCHWATCH_RESULTS_HISTORY_ADD_H_
#define GLITCHWATCH_RESULTS_HISTORY_ADD_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "results/history/scanned_runs.h"
#include "results/history/store/database.h"

namespace glitchwatch {

struct HistoryAddOptions {
  std::filesystem::path store;
  std::vector<std::filesystem::path> folders;  // Of scans, or with scans under them.
  std::string build;
  std::string after;            // The build that it follows. May be empty.
  std::filesystem::path known;  // For tickets. May be empty.
};

struct AddedToHistory {
  std::string before;  // The build that it was put before. Empty if there is none.
  int64_t runs = 0;
  int64_t runs_there_already = 0;
  int64_t sightings = 0;
  int64_t bugs = 0;  // That those are of.
  int64_t new_bugs = 0;
};

// Adds all of it or, after an error or a kill, nothing. Any number of processes may do so at once.
absl::StatusOr<AddedToHistory> AddToHistory(const HistoryAddOptions& options,
                                            const Progress& progress);

// The same, in a store that is open for writing, and that the caller commits.
absl::StatusOr<AddedToHistory> AddRuns(Database& store, std::span<const ScannedRun> runs,
                                       std::string_view build_name, std::string_view after = {});

absl::Status CheckBuildName(std::string_view name);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_ADD_H_
