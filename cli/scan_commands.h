#ifndef GLITCHWATCH_CLI_SCAN_COMMANDS_H_
#define GLITCHWATCH_CLI_SCAN_COMMANDS_H_

#include <filesystem>
#include <optional>

#include "cli/command.h"
#include "cli/server_commands.h"
#include "results/report/merge.h"
#include "scan/scan.h"

namespace glitchwatch {

struct PolicyFlags {
  Policy policy;
  std::filesystem::path known;  // May be empty.

  absl::StatusOr<Policy> Load() const;
};

// How frames are judged, wherever they come from.
struct Scanning {
  ScanOptions options;
  std::filesystem::path model;  // Or a server, or neither.
  Remote remote;
  std::filesystem::path catalog;  // Each may be empty.
  std::filesystem::path config;
  PolicyFlags policy;
  std::optional<double> false_alarms_per_hour;
  std::optional<int> jobs;
  ComputeOptions compute;

  // Scans, prints what was found, and gives the status to exit with.
  absl::StatusOr<ExitStatus> Run(std::span<const ScanInput> inputs, Console& console) const;
  // The same, for a job that makes its own inputs, of which there are about so many at once.
  using Job = std::function<absl::StatusOr<Summary>(const ScanOptions&, const StreamOpener&)>;
  absl::StatusOr<ExitStatus> Run(const Job& job, size_t inputs, Console& console) const;
};

struct ScanCommand {
  std::vector<std::filesystem::path> inputs;
  Scanning scanning;
};

struct MergeCommand {
  MergeOptions options;
  PolicyFlags policy;
};

struct KnownCommand {
  std::filesystem::path file;
  std::filesystem::path results;
  int id = 0;
  std::string ticket;
  std::string expires;            // May be empty.
  std::vector<std::string> tags;  // Without any: level, if the event has it.
};

// Prints what was found, with `speed` after the method, and gives the status to exit with.
ExitStatus PrintVerdict(const Summary& summary, const std::filesystem::path& folder,
                        std::string_view speed, Console& console);

absl::StatusOr<ExitStatus> Run(const ScanCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const MergeCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const KnownCommand& command, Console& console);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_SCAN_COMMANDS_H_
