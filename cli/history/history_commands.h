#ifndef GLITCHWATCH_CLI_HISTORY_HISTORY_COMMANDS_H_
#define GLITCHWATCH_CLI_HISTORY_HISTORY_COMMANDS_H_

#include <filesystem>
#include <string>
#include <vector>

#include "cli/command.h"
#include "results/history/add.h"
#include "results/history/edits.h"

namespace glitchwatch {

struct HistoryReportCommand {
  std::filesystem::path store;
  std::filesystem::path output;
};

struct HistoryCheckCommand {
  std::filesystem::path store;
  int64_t bug = 0;
  std::vector<std::filesystem::path> folders;
};

struct HistoryEditCommand {
  enum class Action : uint8_t { kJoin, kSplit, kSet, kPrune };

  Action action = Action::kSet;
  std::filesystem::path store;
  int64_t bug = 0;
  std::vector<int64_t> others;  // Bugs to join, or sightings to split off.
  std::vector<std::string> tests;
  BugEdit edit;
  int kept_builds = 30;
};

absl::StatusOr<ExitStatus> Run(const HistoryAddOptions& options, Console& console);
absl::StatusOr<ExitStatus> Run(const HistoryReportCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const HistoryCheckCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const HistoryEditCommand& command, Console& console);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_HISTORY_HISTORY_COMMANDS_H_
