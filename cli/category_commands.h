#ifndef GLITCHWATCH_CLI_CATEGORY_COMMANDS_H_
#define GLITCHWATCH_CLI_CATEGORY_COMMANDS_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/console.h"
#include "cli/exit_status.h"
#include "models/compute.h"
#include "results/categories/clustering.h"
#include "results/categories/marks.h"

namespace glitchwatch {

struct ClusterCommand {
  std::vector<std::filesystem::path> folders;
  GroupingOptions grouping;
  std::filesystem::path catalog;  // Each of these may be empty.
  std::filesystem::path earlier;
  std::filesystem::path json;
  std::filesystem::path html;
};

struct CatalogCommand {
  enum class Action : uint8_t { kAdd, kName, kList, kRename, kRemove };

  Action action = Action::kList;
  std::filesystem::path catalog;
  std::string category;
  std::string which;
  std::vector<std::filesystem::path> clips;
  std::filesystem::path model;
  std::filesystem::path config;  // May be empty.
  ComputeOptions compute;
  std::filesystem::path clusters;
  int group = 0;
};

absl::StatusOr<ExitStatus> Run(const LearnOptions& options, Console& console);
absl::StatusOr<ExitStatus> Run(const ClusterCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const CatalogCommand& command, Console& console);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_CATEGORY_COMMANDS_H_
