#ifndef GLITCHWATCH_CLI_COMMANDS_H_
#define GLITCHWATCH_CLI_COMMANDS_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "absl/status/statusor.h"
#include "cli/category_commands.h"
#include "cli/console.h"
#include "cli/exit_status.h"
#include "cli/server_commands.h"
#include "eval/scored_clip.h"
#include "models/compute.h"
#include "scan/scan.h"
#include "training/train.h"

namespace glitchwatch {

struct TrainCommand {
  TrainOptions options;
};

struct ScanCommand {
  ScanOptions options;
  std::filesystem::path model;  // Or else,
  Remote remote;
  std::filesystem::path catalog;  // May be empty.
  std::optional<double> false_alarms_per_hour;
  std::optional<int> jobs;
  ComputeOptions compute;
};

struct EvalCommand {
  std::filesystem::path data_set;
  std::filesystem::path model;
  std::filesystem::path json;  // Each is written only if named.
  std::filesystem::path roc;
  double false_alarms_per_hour = kDefaultFalseAlarmsPerHour;
  int most_per_kind = INT_MAX;
  ScoringOptions scoring;
  ComputeOptions compute;
};

struct SplitCommand {
  std::filesystem::path data_set;
  std::filesystem::path output;
  uint64_t seed = 0;
};

using Command = std::variant<TrainCommand, ScanCommand, ServeCommand, HealthCommand, BenchCommand,
                             EvalCommand, SplitCommand, ClusterCommand, CatalogCommand>;

absl::StatusOr<ExitStatus> Run(const TrainCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const ScanCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const EvalCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const SplitCommand& command, Console& console);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_COMMANDS_H_
