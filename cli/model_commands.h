#ifndef GLITCHWATCH_CLI_MODEL_COMMANDS_H_
#define GLITCHWATCH_CLI_MODEL_COMMANDS_H_

#include <climits>
#include <filesystem>

#include "cli/command.h"
#include "eval/scored_clip.h"
#include "training/train.h"

namespace glitchwatch {

struct TrainCommand {
  TrainOptions options;
  std::filesystem::path config;  // Each may be empty.
  std::filesystem::path known;
  std::vector<std::string> without;
};

// How a model is tried on labelled recordings.
struct TrialOptions {
  std::filesystem::path data_set;
  double false_alarms_per_hour = kDefaultFalseAlarmsPerHour;
  int most_per_kind = INT_MAX;
  ScoringOptions scoring;
  ComputeOptions compute;
  std::filesystem::path config;  // May be empty.
};

struct EvalCommand {
  TrialOptions trial;
  std::filesystem::path model;
  std::filesystem::path findings;  // Of another tool, in place of a model.
  std::filesystem::path baseline;  // May be empty.
  std::filesystem::path json;      // Each is written only if named.
  std::filesystem::path page;
  std::filesystem::path roc;
};

struct CompareCommand {
  TrialOptions trial;
  std::filesystem::path old_model;
  std::filesystem::path new_model;
};

struct SplitCommand {
  std::filesystem::path data_set;
  std::filesystem::path output;
  uint64_t seed = 0;
};

absl::StatusOr<ExitStatus> Run(const TrainCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const EvalCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const CompareCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const SplitCommand& command, Console& console);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_MODEL_COMMANDS_H_
