#ifndef GLITCHWATCH_CLI_MODEL_EDIT_COMMANDS_H_
#define GLITCHWATCH_CLI_MODEL_EDIT_COMMANDS_H_

#include <filesystem>
#include <string>
#include <vector>

#include "cli/command.h"

namespace glitchwatch {

struct ExcusesCommand {
  std::filesystem::path model;
  std::vector<std::string> remove;  // With none, they are listed.
};

struct PicturesCommand {
  std::filesystem::path model;
  bool share = false;  // With neither, it only says where they are.
  bool keep_apart = false;
};

absl::StatusOr<ExitStatus> Run(const ExcusesCommand& command, Console& console);
absl::StatusOr<ExitStatus> Run(const PicturesCommand& command, Console& console);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_MODEL_EDIT_COMMANDS_H_
